{{- define "kubectl-scylla.cluster" -}}
{{ tpl (required "set `cluster` to the ScyllaCluster's name" .Values.cluster) . }}
{{- end }}

{{/*
The templates below take the chart's context as `root`, and `before` or `after` as `side`.

Each side has an account of its own, so that the hooks before a sync take nothing from a Job that the last one left running.
Nothing is deleted when a hook succeeds: Helm does that also when it gives up waiting for the Job that needs it.
*/}}
{{- define "kubectl-scylla.name" -}}
{{ include "kubectl-scylla.cluster" .root }}-sync-{{ .side }}
{{- end }}

{{- define "kubectl-scylla.metadata" -}}
metadata:
  name: {{ include "kubectl-scylla.name" . }}
  labels:
    app.kubernetes.io/name: kubectl-scylla-hooks
  annotations:
    {{- if eq .side "before" }}
    helm.sh/hook: pre-install,pre-upgrade,pre-rollback
    {{- else }}
    helm.sh/hook: post-install,post-upgrade,post-rollback
    {{- end }}
    helm.sh/hook-weight: {{ .weight | default "-1" | quote }}
    helm.sh/hook-delete-policy: before-hook-creation
{{- end }}

{{- define "kubectl-scylla.account" -}}
apiVersion: v1
kind: ServiceAccount
{{ include "kubectl-scylla.metadata" . }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
{{ include "kubectl-scylla.metadata" . }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: {{ include "kubectl-scylla.name" . }}
subjects:
  - kind: ServiceAccount
    name: {{ include "kubectl-scylla.name" . }}
{{- end }}

{{/* Also takes `args`, and `hasFiles` to work in the ConfigMap of the same name. */}}
{{- define "kubectl-scylla.job" -}}
{{- $values := .root.Values -}}
apiVersion: batch/v1
kind: Job
{{ include "kubectl-scylla.metadata" (dict "root" .root "side" .side "weight" "0") }}
spec:
  backoffLimit: 3
  podFailurePolicy:
    rules:
      # An evicted run pauses, and the next pod resumes it.
      - action: Ignore
        onPodConditions: [{type: DisruptionTarget, status: "True"}]
      # Refused or paused: that is for a person to look at.
      - action: FailJob
        onExitCodes: {operator: In, values: [3, 4]}
  template:
    metadata:
      labels:
        {{- toYaml (merge (dict "app.kubernetes.io/name" "kubectl-scylla-hooks") $values.podLabels) | nindent 8 }}
      {{- with $values.podAnnotations }}
      annotations: {{- toYaml . | nindent 8 }}
      {{- end }}
    spec:
      serviceAccountName: {{ include "kubectl-scylla.name" . }}
      restartPolicy: Never
      # Time for a pause to take back its last request and hold the racks.
      terminationGracePeriodSeconds: 120
      # As process 1, the plugin would not notice a SIGTERM that comes while it plans.
      shareProcessNamespace: true
      {{- range $key, $value := pick $values "imagePullSecrets" "nodeSelector" "tolerations" "priorityClassName" }}
      {{- if $value }}
      {{ $key }}: {{ toJson $value }}
      {{- end }}
      {{- end }}
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: hook
          image: {{ required "set `image` to an image of kubectl-scylla" $values.image | quote }}
          args: {{- toYaml .args | nindent 12 }}
          resources: {{- toYaml $values.resources | nindent 12 }}
          terminationMessagePolicy: FallbackToLogsOnError
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          {{- if .hasFiles }}
          workingDir: /config
          volumeMounts: [{name: config, mountPath: /config, readOnly: true}]
      volumes:
        - name: config
          configMap:
            name: {{ include "kubectl-scylla.name" . }}
          {{- end }}
{{- end }}
