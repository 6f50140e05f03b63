# Every key of format 1.
version: 1
operatorVersion: "1.20"
via: server-side
rf: 3
consistency: [ONE, LOCAL_QUORUM]
failOn: warning
maxRestarts: 2
allow:
  - id: restart-budget
    reason: Agreed for this week.
clusters:
  eu/*:
    rf: {eu: 2, us: 3}
    keyspaces:
      ledger: {consistency: ALL}
  "*/orders":
    adoptMetadata: [example.com/team]
  us/orders:
    route: safe
    schema: policy-1.cql
databases:
  orders: [eu/orders, us/orders]
