# A flag that the image passes too.
apiVersion: scylla.scylladb.com/v1
kind: ScyllaCluster
metadata:
  name: orders
spec:
  version: 4.6.3
  agentVersion: 3.4.0
  scyllaArgs: --blocked-reactor-notify-ms 100
  datacenter:
    name: eu
    racks:
      - name: a
        members: 3
        storage: {capacity: 100Gi}
        resources: {limits: {cpu: 2, memory: 8Gi}}
