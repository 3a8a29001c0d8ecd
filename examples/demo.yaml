# Finds leads in a register of made-up companies. It brings its own data and needs no key or network.
#
# From the command line:
#   datapackets run examples/demo.yaml --export leads --out leads.xlsx \
#     --input queries=examples/demo/queries.csv \
#     --input register=examples/demo/register.csv \
#     --input finances=examples/demo/finances.csv
name: demo
processors:
  - name: queries
    kind: input

  - name: register
    kind: input

  - name: finances
    kind: input

  - name: search
    kind: table-search
    sources: [queries]
    config:
      table: register
      query: '{{query}}'
      limit: 100

  # Two queries can find the same company.
  - name: unique
    kind: dedupe
    sources: [search]
    config:
      key: '{{inn}}'

  # Some INNs have a typo. The pace is there only so that the run can be watched.
  - name: checked
    kind: validate
    sources: [unique]
    packetsPerSecond: 18
    config:
      fields:
        inn: inn

  - name: withFinances
    kind: lookup
    sources: [checked]
    config:
      table: finances
      match:
        inn: '{{inn}}'
      fields:
        revenue: revenue
        employees: employees

  # Each query has its own threshold, which is read from the lead's ancestor.
  - name: large
    kind: filter
    sources: [withFinances]
    filter: '{{revenue}} >= {{queries.minRevenue}}'

  - name: leads
    kind: set
    sources: [large]
    config:
      fields:
        foundBy: '{{queries.query}}'
        pitch: '{{companyName}} has {{employees}} people in {{city}}'
