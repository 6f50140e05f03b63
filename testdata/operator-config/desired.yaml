apiVersion: scylla.scylladb.com/v1alpha1
kind: ScyllaOperatorConfig
metadata:
  name: cluster
spec:
  unsupportedGrafanaImageOverride: registry.example.com/grafana:11.0.0
