# A cluster under operator 1.19.0, with the outline of its CRD. No manifest changes.
apiVersion: scylla.scylladb.com/v1
kind: ScyllaCluster
metadata:
  name: orders
spec:
  version: 2025.1.5
  agentVersion: 3.4.0
  repairs: [{name: weekly}]
  datacenter:
    name: eu
    racks:
      - name: a
        members: 3
        storage: {capacity: 100Gi}
        resources: {limits: {cpu: 2, memory: 8Gi}}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: scylla-operator
  namespace: scylla-operator
spec:
  template:
    spec:
      containers: [{name: scylla-operator, image: "docker.io/scylladb/scylla-operator:1.19.0"}]
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: scyllaclusters.scylla.scylladb.com}
spec:
  versions:
    - name: v1
      schema:
        openAPIV3Schema:
          properties:
            spec:
              # Only fields that came after operator 1.11.
              properties:
                podMetadata: {}
                readinessGates: {}
                minReadySeconds: {}
                minTerminationGracePeriodSeconds: {}
                network: {properties: {dnsPolicy: {}}}
