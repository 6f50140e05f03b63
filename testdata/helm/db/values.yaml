cluster: c
image:
  tag: 6.2.2
seeds: [10.0.0.1]
racks:
  - name: a
    members: 3
memory: 8Gi
# The contents of scylla.yaml, and the token of the agent. The pods read both.
config: ""
token: ""
# For a ConfigMap that no pod reads.
greeting: hello
# Every rack's volumes, and any further objects.
volumes: []
objects: []
capacity: 100Gi
