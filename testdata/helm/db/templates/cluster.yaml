{{- if .Values.cluster }}
apiVersion: scylla.scylladb.com/v1
kind: ScyllaCluster
metadata:
  name: {{ .Values.cluster }}
  labels:
    helm.sh/chart: {{ .Chart.Name }}-{{ .Chart.Version }}
spec:
  version: {{ .Values.image.tag | quote }}
  agentVersion: 3.4.0
  externalSeeds: {{ toJson .Values.seeds }}
  {{- with .Values.redeploy }}
  forceRedeploymentReason: {{ tpl . $ | quote }}
  {{- end }}
  datacenter:
    name: dc
    racks:
      {{- range .Values.racks }}
      - name: {{ .name }}
        members: {{ .members }}
        scyllaConfig: settings
        {{- with $.Values.volumes }}
        volumes: {{ toJson . }}
        volumeMounts:
          {{- range . }}
          - {name: {{ .name }}, mountPath: /mnt/{{ .name }}}
          {{- end }}
        {{- end }}
        storage: {capacity: {{ $.Values.capacity }}}
        resources:
          requests: {cpu: "2", memory: 8Gi}
          limits: {cpu: "2", memory: {{ $.Values.memory }}}
      {{- end }}
{{- end }}
