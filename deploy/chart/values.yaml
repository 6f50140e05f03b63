# Required: the ScyllaCluster's name, in the release's namespace. It may be a template, such as "{{ .Release.Name }}-scylla".
cluster: ""

# Required: an image built from the project's Dockerfile.
image: ""
imagePullSecrets: []

# False leaves the hooks out, so that a sync reaches the pods with no gate. It ends no hold that is there.
enabled: true

# Flags for `apply --safe`, such as [--soak=5m, --step-timeout=3h].
args: []

# The policy file, as YAML.
policy: {}

# Files that the flags or the policy name, such as a schema: each file's name, and its text.
files: {}

# Asks ScyllaDB which nodes are up. That takes port-forward, which reaches every port of the namespace's pods.
probe: true

resources:
  requests: {cpu: 50m, memory: 128Mi}
podLabels: {}
podAnnotations: {}
nodeSelector: {}
tolerations: []
priorityClassName: ""
