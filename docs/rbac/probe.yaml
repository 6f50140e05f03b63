# Lets `plan`, `status` and `apply --safe` ask ScyllaDB itself. See docs/probe.md.
# The plugin sends only GET, but the permission reaches every port of the pods,
# and ScyllaDB's REST API has no authentication: grant it as you would grant admin access to the database.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: kubectl-scylla-probe
rules:
  - apiGroups: [""]
    resources: [pods/portforward]
    verbs: [get, create]
