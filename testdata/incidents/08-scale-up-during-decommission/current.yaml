# Members went from 4 to 3, and the fourth node is still leaving.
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
status:
  racks: {a: {members: 4, readyMembers: 4}}
---
apiVersion: v1
kind: Service
metadata:
  name: orders-eu-a-3
  labels: {scylla/decommissioned: "false"}
