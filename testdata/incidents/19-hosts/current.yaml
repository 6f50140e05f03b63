# Two nodes share a host, and the third has its disk on one that is gone.
apiVersion: scylla.scylladb.com/v1
kind: ScyllaCluster
metadata:
  name: orders
spec:
  version: 2025.1.5
  agentVersion: 3.4.0
  datacenter:
    name: eu
    racks:
      - name: a
        members: 3
        storage: {capacity: 100Gi}
        resources: {limits: {cpu: 2, memory: 8Gi}}
---
apiVersion: v1
kind: Pod
metadata:
  name: orders-eu-a-0
  labels: {app: scylla, app.kubernetes.io/name: scylla, app.kubernetes.io/managed-by: scylla-operator,
    scylla/cluster: orders, scylla/rack: a, scylla/scylla-version: 2025.1.5}
spec: {nodeName: host-1}
status: {conditions: [{type: Ready, status: "True"}]}
---
apiVersion: v1
kind: Pod
metadata:
  name: orders-eu-a-1
  labels: {app: scylla, app.kubernetes.io/name: scylla, app.kubernetes.io/managed-by: scylla-operator,
    scylla/cluster: orders, scylla/rack: a, scylla/scylla-version: 2025.1.5}
spec: {nodeName: host-1}
status: {conditions: [{type: Ready, status: "True"}]}
---
apiVersion: v1
kind: Pod
metadata:
  name: orders-eu-a-2
  labels: {app: scylla, app.kubernetes.io/name: scylla, app.kubernetes.io/managed-by: scylla-operator,
    scylla/cluster: orders, scylla/rack: a, scylla/scylla-version: 2025.1.5}
spec: {nodeName: host-3}
status: {conditions: [{type: Ready, status: "True"}]}
---
apiVersion: v1
kind: Node
metadata:
  name: host-1
  labels: {kubernetes.io/hostname: host-1}
---
apiVersion: v1
kind: Node
metadata:
  name: host-2
  labels: {kubernetes.io/hostname: host-2}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data-orders-eu-a-2}
spec: {volumeName: disk-2}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: disk-2}
spec:
  persistentVolumeReclaimPolicy: Retain
  nodeAffinity:
    required:
      nodeSelectorTerms: [{matchExpressions: [{key: kubernetes.io/hostname, operator: In, values: [host-3]}]}]
