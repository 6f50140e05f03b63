apiVersion: v2
name: hooked
version: 0.1.0
dependencies:
  - name: kubectl-scylla-hooks
    version: "*"
    repository: file://../../deploy/chart
    alias: hooks
