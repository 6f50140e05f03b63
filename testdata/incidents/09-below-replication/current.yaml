# Five nodes, each with a replica of system_auth.
apiVersion: scylla.scylladb.com/v1
kind: ScyllaCluster
metadata:
  name: orders
spec:
  version: 5.2.9
  agentVersion: 3.4.0
  datacenter:
    name: eu
    racks:
      - name: a
        members: 5
        storage: {capacity: 100Gi}
        resources: {limits: {cpu: 2, memory: 8Gi}}
