apiVersion: v1
kind: ConfigMap
metadata:
  name: greeting
data:
  text: {{ .Values.greeting | quote }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
data:
  scylla.yaml: {{ .Values.config | default "{}" | quote }}
{{- with .Values.token }}
---
apiVersion: v1
kind: Secret
metadata:
  name: scylla-agent-config-secret
stringData:
  scylla-manager-agent.yaml: "auth_token: {{ . }}"
{{- end }}
{{- range .Values.objects }}
---
{{ toYaml . }}
{{- end }}
