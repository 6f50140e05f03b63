# All that `kubectl scylla drain` needs. A host can have pods of any namespace, so bind it with a ClusterRoleBinding.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: kubectl-scylla-drain
rules:
  # `patch` cordons.
  - apiGroups: [""]
    resources: [nodes]
    verbs: [get, list, patch]
  - apiGroups: [""]
    resources: [persistentvolumes]
    verbs: [list]
  # Optional: which namespaces an affinity selects, and where a new volume can be had.
  - apiGroups: [""]
    resources: [namespaces]
    verbs: [list]
  - apiGroups: [storage.k8s.io]
    resources: [storageclasses]
    verbs: [list]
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
