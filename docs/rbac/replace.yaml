# All that `kubectl scylla replace` needs. Beside apply.yaml or drain.yaml, it also serves their `--replace-nodes`.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: kubectl-scylla-replace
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
  # The labels of a replace.
  - apiGroups: [""]
    resources: [services]
    verbs: [patch]
  # `patch` is for taking a replace back.
  - apiGroups: [""]
    resources: [persistentvolumeclaims]
    verbs: [delete, patch]
  # Only for a pod that is Terminating on a lost host.
  - apiGroups: [""]
    resources: [pods]
    verbs: [delete]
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
# Tells whether the new pod finds a host, and whether the old one's is lost.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: kubectl-scylla-replace-hosts
rules:
  - apiGroups: [""]
    resources: [nodes]
    verbs: [get, list]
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
