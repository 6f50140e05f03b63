{{- if .Values.enabled }}
{{- $side := dict "root" . "side" "before" }}
{{- $cluster := include "kubectl-scylla.cluster" . }}
{{- $otherJob := include "kubectl-scylla.name" (dict "root" . "side" "after") -}}
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
{{ include "kubectl-scylla.metadata" $side }}
rules:
  - apiGroups: [scylla.scylladb.com]
    resources: [scyllaclusters]
    verbs: [get, list]
  - apiGroups: [scylla.scylladb.com]
    resources: [scylladbdatacenters]
    verbs: [list]
  - apiGroups: [apps]
    resources: [statefulsets, controllerrevisions]
    verbs: [list]
  # The hold. `status` keeps updated pods updated under it.
  - apiGroups: [apps]
    resources: [statefulsets, statefulsets/status]
    verbs: [patch]
  - apiGroups: [""]
    resources: [pods, services, persistentvolumeclaims]
    verbs: [list]
  - apiGroups: [policy]
    resources: [poddisruptionbudgets]
    verbs: [list]
  - apiGroups: [batch]
    resources: [jobs]
    verbs: [list]
  - apiGroups: [""]
    resources: [configmaps]
    resourceNames: [{{ $cluster }}-managed-config, {{ $cluster }}-upgrade-context]
    verbs: [get]
  # What an earlier sync may have left: its Job, its journal and its lock.
  - apiGroups: [batch]
    resources: [jobs]
    resourceNames: [{{ $otherJob }}]
    verbs: [get, patch]
  - apiGroups: [""]
    resources: [configmaps]
    resourceNames: [{{ $cluster }}-kubectl-scylla]
    verbs: [get, delete]
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    resourceNames: [{{ $cluster }}-kubectl-scylla]
    verbs: [get, delete]
  - apiGroups: [""]
    resources: [events]
    verbs: [create]
---
{{ include "kubectl-scylla.account" $side }}
---
{{ include "kubectl-scylla.job" (set $side "args" (list "hook" "before" $cluster (print "--stop-job=" $otherJob))) }}
{{- end }}
