# A new label, on the pods and in the selector at once.
apiVersion: scylla.scylladb.com/v1
kind: ScyllaCluster
metadata:
  name: orders
spec:
  version: 2025.1.5
  agentVersion: 3.4.0
  podMetadata: {labels: {role: database}}
  datacenter:
    name: eu
    racks:
      - name: a
        members: 3
        storage: {capacity: 100Gi}
        resources: {limits: {cpu: 2, memory: 8Gi}}
---
apiVersion: v1
kind: Service
metadata: {name: cql}
spec:
  selector: {scylla/cluster: orders, role: database}
  ports: [{port: 9042}]
