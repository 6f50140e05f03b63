# Two CPUs a node.
apiVersion: scylla.scylladb.com/v1
kind: ScyllaCluster
metadata:
  name: orders
spec:
  version: 2025.1.5
  agentVersion: 3.4.0
  datacenter:
    name: eu
    racks:
      - name: a
        members: 3
        storage: {capacity: 100Gi}
        resources: {limits: {cpu: 2, memory: 8Gi}}
