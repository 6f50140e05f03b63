# All that `kubectl scylla restart` needs. Beside apply.yaml, it also serves `apply --safe --restart-for-config`.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: kubectl-scylla-restart
rules:
  - apiGroups: [scylla.scylladb.com]
    resources: [scyllaclusters]
    verbs: [get, list, watch]
  - apiGroups: [scylla.scylladb.com]
    resources: [scylladbdatacenters]
    verbs: [list, watch]
  - apiGroups: [apps]
    resources: [statefulsets, controllerrevisions]
    verbs: [list, watch]
  - apiGroups: [""]
    resources: [pods, services, persistentvolumeclaims, events]
    verbs: [list, watch]
  - apiGroups: [batch]
    resources: [jobs]
    verbs: [list, watch]
  - apiGroups: [policy]
    resources: [poddisruptionbudgets]
    verbs: [list, watch]
  - apiGroups: [""]
    resources: [pods/eviction]
    verbs: [create]
  # Optional: asks ScyllaDB which nodes are up.
  - apiGroups: [""]
    resources: [pods/portforward]
    verbs: [get, create]
  # Optional: tells progress and pauses as Events on the ScyllaCluster.
  - apiGroups: [""]
    resources: [events]
    verbs: [create]
  # The journal and the lock, both named <cluster>-kubectl-scylla.
  - apiGroups: [""]
    resources: [configmaps]
    verbs: [get, create, patch, delete]
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [get, create, patch, delete]
---
# Tells whether a pod would come back.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: kubectl-scylla-restart-hosts
rules:
  - apiGroups: [""]
    resources: [nodes]
    verbs: [list]
  - apiGroups: [""]
    resources: [persistentvolumes]
    verbs: [list]
  # Optional: what the pods of other namespaces leave of a host, and where a new volume can be had.
  - apiGroups: [""]
    resources: [pods, namespaces]
    verbs: [list]
  - apiGroups: [storage.k8s.io]
    resources: [storageclasses]
    verbs: [list]
