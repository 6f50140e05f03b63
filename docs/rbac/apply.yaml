# All that `kubectl scylla apply --safe` and `hold` need. Bind the Role in each namespace that has a ScyllaCluster.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: kubectl-scylla-apply
rules:
  # `create` is only for a cluster that is not there yet.
  - apiGroups: [scylla.scylladb.com]
    resources: [scyllaclusters]
    verbs: [get, list, watch, patch, create]
  # `patch` takes back a change of members, and removes what an aborted change left on it.
  - apiGroups: [scylla.scylladb.com]
    resources: [scylladbdatacenters]
    verbs: [list, watch, patch]
  - apiGroups: [apps]
    resources: [statefulsets]
    verbs: [get, list, watch, patch]
  # Only for repairing a pod that is down, and for keeping updated pods updated under a full hold.
  - apiGroups: [apps]
    resources: [statefulsets/status]
    verbs: [patch]
  - apiGroups: [apps]
    resources: [controllerrevisions]
    verbs: [list]
  # `patch` adopts a pod, and `delete` repairs one.
  - apiGroups: [""]
    resources: [pods]
    verbs: [list, watch, patch, delete]
  # Optional: asks ScyllaDB which nodes are up.
  - apiGroups: [""]
    resources: [pods/portforward]
    verbs: [get, create]
  - apiGroups: [""]
    resources: [services, persistentvolumeclaims, events]
    verbs: [list, watch]
  # Optional: tells progress and pauses as Events on the ScyllaCluster.
  - apiGroups: [""]
    resources: [events]
    verbs: [create]
  - apiGroups: [batch]
    resources: [jobs]
    verbs: [list, watch]
  - apiGroups: [policy]
    resources: [poddisruptionbudgets]
    verbs: [list, watch]
  - apiGroups: [networking.k8s.io]
    resources: [networkpolicies]
    verbs: [list]
  # The journal and the lock, both named <cluster>-kubectl-scylla.
  - apiGroups: [""]
    resources: [configmaps]
    verbs: [get, create, patch, delete]
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [get, create, patch, delete]
---
# Optional: reads the operator's version. Without it, the version is read off the pods.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: kubectl-scylla-operator-version
  namespace: scylla-operator
rules:
  - apiGroups: [apps]
    resources: [deployments]
    resourceNames: [scylla-operator]
    verbs: [get]
---
# Optional: only for applying a ScyllaOperatorConfig.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: kubectl-scylla-operator-config
rules:
  - apiGroups: [scylla.scylladb.com]
    resources: [scyllaoperatorconfigs]
    verbs: [get, list, patch]
  - apiGroups: [scylla.scylladb.com]
    resources: [nodeconfigs, scylladbmonitorings]
    verbs: [list]
