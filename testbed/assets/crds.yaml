# Just enough of scylla-operator's API for the stand-in: the names of the spec and rack fields,
# and the defaults. What lies deeper is kept unchecked.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: scyllaclusters.scylla.scylladb.com}
spec:
  group: scylla.scylladb.com
  scope: Namespaced
  names: {kind: ScyllaCluster, plural: scyllaclusters}
  versions:
    - name: v1
      served: true
      storage: true
      subresources: {status: {}}
      schema:
        openAPIV3Schema:
          type: object
          properties:
            status: &object {type: object, x-kubernetes-preserve-unknown-fields: true}
            spec:
              type: object
              properties:
                version: {type: string}
                repository: {type: string, default: docker.io/scylladb/scylla}
                agentVersion: {type: string, default: latest}
                agentRepository: {type: string, default: docker.io/scylladb/scylla-manager-agent}
                automaticOrphanedNodeCleanup: {type: boolean}
                cpuset: {type: boolean}
                developerMode: {type: boolean}
                forceRedeploymentReason: {type: string}
                scyllaArgs: {type: string}
                minReadySeconds: {type: integer}
                minTerminationGracePeriodSeconds: {type: integer}
                dnsDomains: &strings {type: array, items: {type: string}}
                externalSeeds: *strings
                sysctls: *strings
                imagePullSecrets: &objects {type: array, items: *object}
                readinessGates: *objects
                podMetadata: *object
                alternator:
                  <<: *object
                  properties:
                    servingCertificate: {<<: *object, default: {type: OperatorManaged}}
                backups:
                  type: array
                  items:
                    <<: *object
                    properties:
                      numRetries: {type: integer, default: 3}
                      retention: {type: integer, default: 3}
                repairs:
                  type: array
                  items:
                    <<: *object
                    properties:
                      intensity: {type: string, default: "1"}
                      numRetries: {type: integer, default: 3}
                      parallel: {type: integer, default: 0}
                      smallTableThreshold: {type: string, default: 1GiB}
                exposeOptions:
                  type: object
                  properties:
                    cql: *object
                    nodeService: {<<: *object, default: {type: ClusterIP}}
                    broadcastOptions:
                      type: object
                      properties:
                        nodes: &broadcast {<<: *object, default: {type: ServiceClusterIP}}
                        clients: *broadcast
                genericUpgrade:
                  type: object
                  properties:
                    failureStrategy: {type: string, default: Retry}
                    pollInterval: {type: string, default: 1s}
                network:
                  type: object
                  properties:
                    dnsPolicy: {type: string}
                    hostNetworking: {type: boolean}
                    ipFamilies: *strings
                    ipFamilyPolicy: {type: string, default: SingleStack}
                datacenter:
                  type: object
                  properties:
                    name: {type: string}
                    racks:
                      type: array
                      items:
                        type: object
                        properties:
                          name: {type: string}
                          members: {type: integer}
                          storage: *object
                          placement: *object
                          resources: *object
                          agentResources: {<<: *object, default: {requests: {cpu: 50m, memory: 10M}}}
                          exposeOptions: *object
                          volumes: *objects
                          volumeMounts: *objects
                          agentVolumeMounts: *objects
                          scyllaConfig: {type: string}
                          scyllaAgentConfig: {type: string}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: scylladbdatacenters.scylla.scylladb.com}
spec:
  group: scylla.scylladb.com
  scope: Namespaced
  names: {kind: ScyllaDBDatacenter, plural: scylladbdatacenters}
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources: {status: {}}
      schema:
        openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: scyllaoperatorconfigs.scylla.scylladb.com}
spec:
  group: scylla.scylladb.com
  scope: Cluster
  names: {kind: ScyllaOperatorConfig, plural: scyllaoperatorconfigs}
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources: {status: {}}
      schema:
        openAPIV3Schema:
          type: object
          properties:
            status: {type: object, x-kubernetes-preserve-unknown-fields: true}
            spec:
              type: object
              properties:
                scyllaUtilsImage: {type: string}
                configuredClusterDomain: {type: string}
                unsupportedBashToolsImageOverride: {type: string}
                unsupportedGrafanaImageOverride: {type: string}
                unsupportedPrometheusVersionOverride: {type: string}
