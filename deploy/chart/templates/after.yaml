{{- if .Values.enabled }}
{{- $side := dict "root" . "side" "after" }}
{{- $cluster := include "kubectl-scylla.cluster" . }}
{{- $files := deepCopy .Values.files }}
{{- $args := list "hook" "after" $cluster "--" }}
{{- with .Values.policy }}
{{- $_ := set $files "policy.yaml" (toYaml .) }}
{{- $args = append $args "--policy=policy.yaml" }}
{{- end }}
{{- if not .Values.probe }}
{{- $args = append $args "--no-probe" }}
{{- end }}
{{- $args = concat $args (toStrings .Values.args) -}}
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
{{ include "kubectl-scylla.metadata" $side }}
rules:
  - apiGroups: [scylla.scylladb.com]
    resources: [scyllaclusters]
    verbs: [get, list, watch]
  - apiGroups: [scylla.scylladb.com]
    resources: [scylladbdatacenters]
    verbs: [list, watch]
  # Takes back a change of members that waits behind the hold, and makes it one node at a time.
  - apiGroups: [scylla.scylladb.com]
    resources: [scyllaclusters, scylladbdatacenters]
    resourceNames: [{{ $cluster | quote }}]
    verbs: [patch]
  - apiGroups: [apps]
    resources: [statefulsets]
    verbs: [get, list, watch, patch]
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
  {{- if .Values.probe }}
  # Asks ScyllaDB which nodes are up.
  - apiGroups: [""]
    resources: [pods/portforward]
    verbs: [get, create]
  {{- end }}
  - apiGroups: [""]
    resources: [services, persistentvolumeclaims]
    verbs: [list, watch]
  - apiGroups: [batch]
    resources: [jobs]
    verbs: [list, watch]
  - apiGroups: [policy]
    resources: [poddisruptionbudgets]
    verbs: [list, watch]
  - apiGroups: [networking.k8s.io]
    resources: [networkpolicies]
    verbs: [list]
  # `list` tells why a pod is down.
  - apiGroups: [""]
    resources: [events]
    verbs: [list, create]
  # The racks' configuration is read. The journal and the lock are made, and `create` cannot be limited to a name.
  - apiGroups: [""]
    resources: [configmaps]
    verbs: [get, create]
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [create]
  - apiGroups: [""]
    resources: [configmaps]
    resourceNames: [{{ $cluster }}-kubectl-scylla]
    verbs: [patch, delete]
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    resourceNames: [{{ $cluster }}-kubectl-scylla]
    verbs: [get, patch, delete]
---
{{ include "kubectl-scylla.account" $side }}
{{- with $files }}
---
apiVersion: v1
kind: ConfigMap
{{ include "kubectl-scylla.metadata" $side }}
data: {{- toYaml . | nindent 2 }}
{{- end }}
---
{{ include "kubectl-scylla.job" (set (set $side "args" $args) "hasFiles" (not (empty $files))) }}
{{- end }}
