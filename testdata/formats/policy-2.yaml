version: 2
consistency: QUORUM
rf: {us: 3, eu: 3}
clusters:
  scylla/orders: {operatorVersion: 1.21}
  scylla/orders@eu: {operatorVersion: 1.19}
databases:
  orders:
    - {cluster: scylla/orders@us, context: prod-us}
    - {cluster: scylla/orders@eu, context: prod-eu}
  carts:
    - {cluster: us/carts, context: prod-us}
    - {cluster: eu/carts, context: prod-eu}
  users: [east/users, west/users]
