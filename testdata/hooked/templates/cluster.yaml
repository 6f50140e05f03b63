apiVersion: scylla.scylladb.com/v1
kind: ScyllaCluster
metadata:
  name: c
spec: {{- toYaml .Values.spec | nindent 2 }}
