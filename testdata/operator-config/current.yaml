# The operator's settings, and the objects that they govern, as `kubectl get -o yaml` shows them.
apiVersion: scylla.scylladb.com/v1alpha1
kind: ScyllaOperatorConfig
metadata:
  name: cluster
  uid: 00000000-0000-4000-8000-000000000005
  generation: 1
spec: {}
status:
  observedGeneration: 1
  scyllaDBUtilsImage: docker.io/scylladb/scylla:2025.1.5
  grafanaImage: docker.io/grafana/grafana:12.0.2
---
apiVersion: scylla.scylladb.com/v1alpha1
kind: NodeConfig
metadata:
  name: database-nodes
---
apiVersion: scylla.scylladb.com/v1alpha1
kind: ScyllaDBMonitoring
metadata:
  name: orders
  namespace: scylla
