# One datacenter of two. It is down to two nodes.
apiVersion: scylla.scylladb.com/v1
kind: ScyllaCluster
metadata:
  name: orders
spec:
  version: 5.2.9
  agentVersion: 3.4.0
  externalSeeds: [10.0.0.1]
  datacenter:
    name: eu
    racks:
      - name: a
        members: 2
        storage: {capacity: 100Gi}
        resources: {limits: {cpu: 2, memory: 8Gi}}
