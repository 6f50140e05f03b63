# All that `plan` and `status` need. Bind the Role in each namespace that has a ScyllaCluster.
# It gives no access to Secrets. To let them ask ScyllaDB as well, add probe.yaml.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: kubectl-scylla-read
rules:
  - apiGroups: [scylla.scylladb.com]
    resources: [scyllaclusters, scylladbdatacenters]
    verbs: [get, list]
  - apiGroups: [""]
    resources: [pods, services, configmaps, persistentvolumeclaims]
    verbs: [get, list]
  - apiGroups: [apps]
    resources: [statefulsets, controllerrevisions]
    verbs: [get, list]
  - apiGroups: [batch]
    resources: [jobs]
    verbs: [get, list]
  - apiGroups: [policy]
    resources: [poddisruptionbudgets]
    verbs: [get, list]
  - apiGroups: [networking.k8s.io]
    resources: [networkpolicies]
    verbs: [get, list]
  # Optional. To tell an apply that is running from one that was cut off.
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [get]
---
# Optional. Without it, the operator's version is read off the pods that it last wrote.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: kubectl-scylla-read-operator
  namespace: scylla-operator
rules:
  - apiGroups: [apps]
    resources: [deployments]
    resourceNames: [scylla-operator]
    verbs: [get]
---
# Optional. For the checks on hosts, volumes and CRDs, and for planning the ScyllaOperatorConfig.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: kubectl-scylla-read-fleet
rules:
  - apiGroups: [""]
    resources: [nodes, persistentvolumes, namespaces]
    verbs: [list]
  - apiGroups: [storage.k8s.io]
    resources: [storageclasses]
    verbs: [list]
  - apiGroups: [apiextensions.k8s.io]
    resources: [customresourcedefinitions]
    resourceNames: [scyllaclusters.scylla.scylladb.com]
    verbs: [get]
  - apiGroups: [scylla.scylladb.com]
    resources: [scyllaoperatorconfigs, nodeconfigs, scylladbmonitorings]
    verbs: [list]
---
# Optional. To tell what room, ports and anti-affinities the pods of other namespaces leave on a host.
# It shows every pod's spec, with any value that is written into its environment.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: kubectl-scylla-read-pods
rules:
  - apiGroups: [""]
    resources: [pods]
    verbs: [list]
