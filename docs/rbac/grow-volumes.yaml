# What `kubectl scylla apply --safe --grow-volumes` needs beside apply.yaml.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: kubectl-scylla-grow-volumes
rules:
  - apiGroups: [""]
    resources: [persistentvolumeclaims]
    verbs: [patch]
  # These three are deleted, leaving what they own, and created again. apply.yaml may create a ScyllaCluster.
  - apiGroups: [scylla.scylladb.com]
    resources: [scyllaclusters]
    verbs: [delete]
  - apiGroups: [scylla.scylladb.com]
    resources: [scylladbdatacenters]
    verbs: [create, delete]
  - apiGroups: [apps]
    resources: [statefulsets]
    verbs: [create, delete]
  # Blocks evictions meanwhile.
  - apiGroups: [policy]
    resources: [poddisruptionbudgets]
    verbs: [patch]
---
# Tells whether the volumes can grow.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: kubectl-scylla-storage-classes
rules:
  - apiGroups: [storage.k8s.io]
    resources: [storageclasses]
    verbs: [get]
