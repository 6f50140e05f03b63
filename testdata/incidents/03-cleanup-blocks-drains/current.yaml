# The cluster carries the labels that its budget selects, and so does the pod of a cleanup Job.
apiVersion: scylla.scylladb.com/v1
kind: ScyllaCluster
metadata:
  name: orders
  labels:
    app: scylla
    app.kubernetes.io/name: scylla
    app.kubernetes.io/managed-by: scylla-operator
spec:
  version: 6.1.2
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
  name: cleanup-orders-eu-a-0-x7k2p
  labels: {app: scylla, app.kubernetes.io/name: scylla, app.kubernetes.io/managed-by: scylla-operator,
    scylla/cluster: orders, batch.kubernetes.io/job-name: cleanup-orders-eu-a-0}
  ownerReferences: [{kind: Job, name: cleanup-orders-eu-a-0, controller: true}]
status: {conditions: [{type: Ready, status: "True"}]}
