# Looks for each company's email on its website, then in DaData, then at a paid finder, and stops at the first find.
#
# Inputs have companyName and, where known, inn, website and email. Needs the connections dadata and finder.
# Change the finder's url and fields to those of the JSON API that you use.
name: email waterfall
processors:
  - name: companies
    kind: input

  - name: site
    kind: website
    sources: [companies]
    when: '{{email}} IS NULL'
    config:
      textLength: 0
      passOnFailure: true

  - name: register
    kind: dadata-company
    sources: [site]
    when: '{{email}} IS NULL'
    config:
      connection: dadata

  - name: finder
    kind: http
    sources: [register]
    when: '{{email}} IS NULL'
    config:
      connection: finder
      url: /find?company={{companyName}}&site={{website}}
      fields:
        email: data.email
      emptyStatuses: [404]

  - name: reachable
    kind: validate
    sources: [finder]
    filter: '{{email}} IS NOT NULL'
    config:
      fields:
        email: email
