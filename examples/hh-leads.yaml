# Finds companies that are hiring on hh.ru, checks their revenue in DaData and has a model score them.
#
# Needs the connections hh, dadata (on the Maximum plan, for revenue) and ai. Each input is a query and a region:
#   datapackets run examples/hh-leads.yaml --input search=examples/searches.csv --export score --out leads.xlsx
# A week later, add --search-again --only-new to get only the new leads.
name: hh leads
processors:
  - name: search
    kind: input

  - name: hhSearch
    kind: hh-search
    sources: [search]
    config:
      connection: hh
      query: '{{query}}'
      area: '{{region}}'
      periodDays: 30
      limit: 500

  # An employer comes once for each vacancy. Anonymous ones have no id, and cannot be looked up.
  - name: employers
    kind: dedupe
    sources: [hhSearch]
    filter: '{{employerId}} IS NOT NULL'
    config:
      key: '{{employerId}}'

  - name: enrichment
    kind: dadata-company
    sources: [employers]
    config:
      connection: dadata

  - name: qualified
    kind: filter
    sources: [enrichment]
    filter: '{{inn}} IS NOT NULL AND {{status}} == "active" AND {{revenue}} > 1000000'

  - name: score
    kind: ai
    sources: [qualified]
    config:
      connection: ai
      model: gpt-4o-mini
      system: We sell a CRM to sales teams. Judge how likely a company is to need it.
      prompt: |
        Company: {{companyName}}, {{city}}
        Revenue in roubles: {{revenue}}
        Employees: {{employees}}
        Hiring: {{hhSearch.name}}
        Duties: {{hhSearch.responsibility}}
      outputs:
        score: { type: integer, description: From 0 for no need to 10 for an urgent one }
        reason: { type: string, description: One sentence }
