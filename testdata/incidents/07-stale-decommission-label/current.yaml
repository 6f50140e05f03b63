# The last node's Service is labelled as decommissioned, though the node is a member.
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
        members: 4
        storage: {capacity: 100Gi}
        resources: {limits: {cpu: 2, memory: 8Gi}}
---
apiVersion: v1
kind: Service
metadata:
  name: orders-eu-a-3
  labels: {scylla/decommissioned: "true"}
