---
# The cluster of clean.yaml, among other kinds, with no namespace, and with anchors and a spelled-out default.
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: metrics-member}

---
# Source: chart/templates/cluster.yaml
kind: ScyllaCluster
apiVersion: 'scylla.scylladb.com/v1'
metadata:
  name: metrics
spec:
  version: "6.2.2"
  repository: docker.io/scylladb/scylla
  # externalSeeds:
  #   - 10.0.0.1
  developerMode: yes

  datacenter:
    racks:
    - &rack
      members: 1   # for now
      name: left
      storage:
        capacity: 5Gi
      resources:
        limits:
          memory: 2Gi
          cpu: 1
    - <<: *rack
      name: right
      members: 2
    name: lab
