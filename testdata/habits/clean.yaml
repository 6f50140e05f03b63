apiVersion: scylla.scylladb.com/v1
kind: ScyllaCluster
metadata:
  name: metrics
  namespace: storage
spec:
  version: 6.2.2
  developerMode: true
  datacenter:
    name: lab
    racks:
      - name: left
        members: 1
        storage: {capacity: 5Gi}
        resources:
          limits: {cpu: 1, memory: 2Gi}
      - name: right
        members: 2
        storage: {capacity: 5Gi}
        resources:
          limits: {cpu: 1, memory: 2Gi}
