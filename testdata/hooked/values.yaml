spec: {}
hooks:
  cluster: c
  image: kubectl-scylla
  probe: false
  args: [--step-timeout=150s]
