# For a datacenter that an apply reads and locks, but does not change. Bind it there beside the Role of read-only.yaml.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: kubectl-scylla-peer
rules:
  # The journal and the lock, both named <cluster>-kubectl-scylla.
  - apiGroups: [""]
    resources: [configmaps]
    verbs: [get, create, patch, delete]
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [get, create, patch, delete]
  # Optional: without these, it reads all of them about once a second.
  - apiGroups: [scylla.scylladb.com]
    resources: [scyllaclusters, scylladbdatacenters]
    verbs: [watch]
  - apiGroups: [""]
    resources: [pods, services, persistentvolumeclaims]
    verbs: [watch]
  - apiGroups: [apps]
    resources: [statefulsets]
    verbs: [watch]
  - apiGroups: [batch]
    resources: [jobs]
    verbs: [watch]
  - apiGroups: [policy]
    resources: [poddisruptionbudgets]
    verbs: [watch]
