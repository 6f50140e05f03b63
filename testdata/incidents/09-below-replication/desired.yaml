# Four are enough for the users' keyspace.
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
        members: 4
        storage: {capacity: 100Gi}
        resources: {limits: {cpu: 2, memory: 8Gi}}
