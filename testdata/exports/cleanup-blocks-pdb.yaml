apiVersion: v1
items:
- apiVersion: scylla.scylladb.com/v1
  kind: ScyllaCluster
  metadata:
    annotations:
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"scylla.scylladb.com/v1","kind":"ScyllaCluster","metadata":{"annotations":{},"labels":{"app":"scylla","app.kubernetes.io/managed-by":"scylla-operator","app.kubernetes.io/name":"scylla"},"name":"c","namespace":"test-0295"},"spec":{"agentVersion":"3.4.0","datacenter":{"name":"dc","racks":[{"members":2,"name":"a","resources":{"limits":{"cpu":"2","memory":"8Gi"},"requests":{"cpu":"2","memory":"8Gi"}},"storage":{"capacity":"100Gi"}}]},"externalSeeds":["10.0.0.1"],"version":"6.2.2"}}
    creationTimestamp: "2026-12-31T13:16:12Z"
    generation: 1
    labels:
      app: scylla
      app.kubernetes.io/managed-by: scylla-operator
      app.kubernetes.io/name: scylla
    name: c
    namespace: test-0295
    resourceVersion: "49558"
    uid: 071930ad-d696-44bd-977b-0ac2af68d297
  spec:
    agentRepository: docker.io/scylladb/scylla-manager-agent
    agentVersion: 3.4.0
    datacenter:
      name: dc
      racks:
      - agentResources:
          requests:
            cpu: 50m
            memory: 10M
        members: 2
        name: a
        resources:
          limits:
            cpu: "2"
            memory: 8Gi
          requests:
            cpu: "2"
            memory: 8Gi
        storage:
          capacity: 100Gi
    externalSeeds:
    - 10.0.0.1
    repository: docker.io/scylladb/scylla
    version: 6.2.2
  status:
    availableMembers: 2
    conditions:
    - lastTransitionTime: "2026-12-31T13:16:13Z"
      message: ""
      observedGeneration: 1
      reason: AsExpected
      status: "False"
      type: ServiceAccountControllerProgressing
    - lastTransitionTime: "2026-12-31T13:16:13Z"
      message: ""
      observedGeneration: 1
      reason: AsExpected
      status: "False"
      type: ServiceAccountControllerDegraded
    - lastTransitionTime: "2026-12-31T13:16:13Z"
      message: ""
      observedGeneration: 1
      reason: AsExpected
      status: "False"
      type: ConfigControllerProgressing
    - lastTransitionTime: "2026-12-31T13:16:13Z"
      message: ""
      observedGeneration: 1
      reason: AsExpected
      status: "False"
      type: ConfigControllerDegraded
    - lastTransitionTime: "2026-12-31T13:16:14Z"
      message: ""
      observedGeneration: 1
      reason: AsExpected
      status: "False"
      type: StatefulSetControllerProgressing
    - lastTransitionTime: "2026-12-31T13:16:13Z"
      message: ""
      observedGeneration: 1
      reason: AsExpected
      status: "False"
      type: StatefulSetControllerDegraded
    - lastTransitionTime: "2026-12-31T13:16:13Z"
      message: ""
      observedGeneration: 1
      reason: AsExpected
      status: "False"
      type: ServiceControllerProgressing
    - lastTransitionTime: "2026-12-31T13:16:13Z"
      message: ""
      observedGeneration: 1
      reason: AsExpected
      status: "False"
      type: ServiceControllerDegraded
    - lastTransitionTime: "2026-12-31T13:16:13Z"
      message: ""
      observedGeneration: 1
      reason: AsExpected
      status: "False"
      type: PDBControllerProgressing
    - lastTransitionTime: "2026-12-31T13:16:13Z"
      message: ""
      observedGeneration: 1
      reason: AsExpected
      status: "False"
      type: PDBControllerDegraded
    - lastTransitionTime: "2026-12-31T13:16:14Z"
      message: Waiting for Job cleanup-c-dc-a-0 to complete.
      observedGeneration: 1
      reason: WaitingForJobCompletion
      status: "True"
      type: JobControllerProgressing
    - lastTransitionTime: "2026-12-31T13:16:13Z"
      message: ""
      observedGeneration: 1
      reason: AsExpected
      status: "False"
      type: JobControllerDegraded
    - lastTransitionTime: "2026-12-31T13:16:14Z"
      message: ""
      observedGeneration: 1
      reason: AsExpected
      status: "True"
      type: StatefulSetControllerAvailable
    - lastTransitionTime: "2026-12-31T13:16:14Z"
      message: ""
      observedGeneration: 1
      reason: AsExpected
      status: "True"
      type: Available
    - lastTransitionTime: "2026-12-31T13:16:14Z"
      message: Waiting for Job cleanup-c-dc-a-0 to complete.
      observedGeneration: 1
      reason: WaitingForJobCompletion
      status: "True"
      type: Progressing
    - lastTransitionTime: "2026-12-31T13:16:13Z"
      message: ""
      observedGeneration: 1
      reason: AsExpected
      status: "False"
      type: Degraded
    members: 2
    observedGeneration: 1
    rackCount: 1
    racks:
      a:
        availableMembers: 2
        members: 2
        readyMembers: 2
        stale: false
        updatedMembers: 2
        version: 6.2.2
    readyMembers: 2
- apiVersion: scylla.scylladb.com/v1alpha1
  kind: ScyllaDBDatacenter
  metadata:
    annotations:
      internal.scylla-operator.scylladb.com/scylladb-manager-cluster-name-override: test-0295/c
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"scylla.scylladb.com/v1","kind":"ScyllaCluster","metadata":{"annotations":{},"labels":{"app":"scylla","app.kubernetes.io/managed-by":"scylla-operator","app.kubernetes.io/name":"scylla"},"name":"c","namespace":"test-0295"},"spec":{"agentVersion":"3.4.0","datacenter":{"name":"dc","racks":[{"members":2,"name":"a","resources":{"limits":{"cpu":"2","memory":"8Gi"},"requests":{"cpu":"2","memory":"8Gi"}},"storage":{"capacity":"100Gi"}}]},"externalSeeds":["10.0.0.1"],"version":"6.2.2"}}
      scylla-operator.scylladb.com/managed-hash: ReHkZtomHVtNzLguN23vj6MQoYNVJbiuXXvAAV8lNGkwV25zRwQOcwUq4ibHNbfF5UGBL9bfpImUMxse54ChVw==
    creationTimestamp: "2026-12-31T13:16:12Z"
    generation: 1
    labels:
      app: scylla
      app.kubernetes.io/managed-by: scylla-operator
      app.kubernetes.io/name: scylla
      scylla-operator.scylladb.com/register-with-global-scylladb-manager: "true"
      scylla/cluster: c
    name: c
    namespace: test-0295
    ownerReferences:
    - apiVersion: scylla.scylladb.com/v1
      blockOwnerDeletion: true
      controller: true
      kind: ScyllaCluster
      name: c
      uid: 071930ad-d696-44bd-977b-0ac2af68d297
    resourceVersion: "49542"
    uid: a5b6470b-b3cf-4cb7-b3b4-103e47a14396
  spec:
    clusterName: c
    datacenterName: dc
    disableAutomaticOrphanedNodeReplacement: true
    dnsPolicy: ClusterFirstWithHostNet
    forceRedeploymentReason: ""
    ipFamilies:
    - IPv4
    ipFamilyPolicy: SingleStack
    racks:
    - name: a
      nodes: 2
      scyllaDB:
        resources:
          limits:
            cpu: "2"
            memory: 8Gi
          requests:
            cpu: "2"
            memory: 8Gi
        storage:
          capacity: 100Gi
      scyllaDBManagerAgent:
        resources:
          requests:
            cpu: 50m
            memory: 10M
    scyllaDB:
      additionalScyllaDBArguments:
      - ""
      enableDeveloperMode: false
      externalSeeds:
      - 10.0.0.1
      image: docker.io/scylladb/scylla:6.2.2
    scyllaDBManagerAgent:
      image: docker.io/scylladb/scylla-manager-agent:3.4.0
  status:
    availableNodes: 2
    conditions:
    - lastTransitionTime: "2026-12-31T13:16:13Z"
      message: ""
      observedGeneration: 1
      reason: AsExpected
      status: "False"
      type: ServiceAccountControllerProgressing
    - lastTransitionTime: "2026-12-31T13:16:13Z"
      message: ""
      observedGeneration: 1
      reason: AsExpected
      status: "False"
      type: ServiceAccountControllerDegraded
    - lastTransitionTime: "2026-12-31T13:16:13Z"
      message: ""
      observedGeneration: 1
      reason: AsExpected
      status: "False"
      type: ConfigControllerProgressing
    - lastTransitionTime: "2026-12-31T13:16:13Z"
      message: ""
      observedGeneration: 1
      reason: AsExpected
      status: "False"
      type: ConfigControllerDegraded
    - lastTransitionTime: "2026-12-31T13:16:14Z"
      message: ""
      observedGeneration: 1
      reason: AsExpected
      status: "False"
      type: StatefulSetControllerProgressing
    - lastTransitionTime: "2026-12-31T13:16:13Z"
      message: ""
      observedGeneration: 1
      reason: AsExpected
      status: "False"
      type: StatefulSetControllerDegraded
    - lastTransitionTime: "2026-12-31T13:16:13Z"
      message: ""
      observedGeneration: 1
      reason: AsExpected
      status: "False"
      type: ServiceControllerProgressing
    - lastTransitionTime: "2026-12-31T13:16:13Z"
      message: ""
      observedGeneration: 1
      reason: AsExpected
      status: "False"
      type: ServiceControllerDegraded
    - lastTransitionTime: "2026-12-31T13:16:13Z"
      message: ""
      observedGeneration: 1
      reason: AsExpected
      status: "False"
      type: PDBControllerProgressing
    - lastTransitionTime: "2026-12-31T13:16:13Z"
      message: ""
      observedGeneration: 1
      reason: AsExpected
      status: "False"
      type: PDBControllerDegraded
    - lastTransitionTime: "2026-12-31T13:16:14Z"
      message: Waiting for Job cleanup-c-dc-a-0 to complete.
      observedGeneration: 1
      reason: WaitingForJobCompletion
      status: "True"
      type: JobControllerProgressing
    - lastTransitionTime: "2026-12-31T13:16:13Z"
      message: ""
      observedGeneration: 1
      reason: AsExpected
      status: "False"
      type: JobControllerDegraded
    - lastTransitionTime: "2026-12-31T13:16:14Z"
      message: ""
      observedGeneration: 1
      reason: AsExpected
      status: "True"
      type: StatefulSetControllerAvailable
    - lastTransitionTime: "2026-12-31T13:16:14Z"
      message: ""
      observedGeneration: 1
      reason: AsExpected
      status: "True"
      type: Available
    - lastTransitionTime: "2026-12-31T13:16:14Z"
      message: Waiting for Job cleanup-c-dc-a-0 to complete.
      observedGeneration: 1
      reason: WaitingForJobCompletion
      status: "True"
      type: Progressing
    - lastTransitionTime: "2026-12-31T13:16:13Z"
      message: ""
      observedGeneration: 1
      reason: AsExpected
      status: "False"
      type: Degraded
    nodes: 2
    observedGeneration: 1
    racks:
    - availableNodes: 2
      currentNodes: 2
      currentVersion: 6.2.2
      name: a
      nodes: 2
      readyNodes: 2
      stale: false
      updatedNodes: 2
      updatedVersion: 6.2.2
    readyNodes: 2
- apiVersion: apps/v1
  kind: StatefulSet
  metadata:
    annotations:
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"scylla.scylladb.com/v1","kind":"ScyllaCluster","metadata":{"annotations":{},"labels":{"app":"scylla","app.kubernetes.io/managed-by":"scylla-operator","app.kubernetes.io/name":"scylla"},"name":"c","namespace":"test-0295"},"spec":{"agentVersion":"3.4.0","datacenter":{"name":"dc","racks":[{"members":2,"name":"a","resources":{"limits":{"cpu":"2","memory":"8Gi"},"requests":{"cpu":"2","memory":"8Gi"}},"storage":{"capacity":"100Gi"}}]},"externalSeeds":["10.0.0.1"],"version":"6.2.2"}}
      scylla-operator.scylladb.com/managed-hash: KgKex+Rjg9xyjt2Wf2eECJKWv9nIesIsG/2zGpxp/WLwWn5B6XF2ZngJpat5A7s6ePhvCQNaOcmAB4292w002Q==
    creationTimestamp: "2026-12-31T13:16:12Z"
    generation: 1
    labels:
      app: scylla
      app.kubernetes.io/managed-by: scylla-operator
      app.kubernetes.io/name: scylla
      scylla-operator.scylladb.com/pod-type: scylladb-node
      scylla/cluster: c
      scylla/datacenter: dc
      scylla/rack: a
      scylla/rack-ordinal: "0"
      scylla/scylla-version: 6.2.2
    name: c-dc-a
    namespace: test-0295
    ownerReferences:
    - apiVersion: scylla.scylladb.com/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: ScyllaDBDatacenter
      name: c
      uid: a5b6470b-b3cf-4cb7-b3b4-103e47a14396
    resourceVersion: "49363"
    uid: 76a97fd5-e8a7-4878-9805-43b4aec0bce8
  spec:
    minReadySeconds: 5
    persistentVolumeClaimRetentionPolicy:
      whenDeleted: Retain
      whenScaled: Retain
    podManagementPolicy: OrderedReady
    replicas: 2
    revisionHistoryLimit: 10
    selector:
      matchLabels:
        app: scylla
        app.kubernetes.io/managed-by: scylla-operator
        app.kubernetes.io/name: scylla
        scylla/cluster: c
        scylla/datacenter: dc
        scylla/rack: a
    serviceName: c-client
    template:
      metadata:
        annotations:
          kubectl.kubernetes.io/last-applied-configuration: |
            {"apiVersion":"scylla.scylladb.com/v1","kind":"ScyllaCluster","metadata":{"annotations":{},"labels":{"app":"scylla","app.kubernetes.io/managed-by":"scylla-operator","app.kubernetes.io/name":"scylla"},"name":"c","namespace":"test-0295"},"spec":{"agentVersion":"3.4.0","datacenter":{"name":"dc","racks":[{"members":2,"name":"a","resources":{"limits":{"cpu":"2","memory":"8Gi"},"requests":{"cpu":"2","memory":"8Gi"}},"storage":{"capacity":"100Gi"}}]},"externalSeeds":["10.0.0.1"],"version":"6.2.2"}}
          prometheus.io/port: "9180"
          prometheus.io/scrape: "true"
          scylla-operator.scylladb.com/inputs-hash: S/1WfpSwxeobu5xqzpz/PX0hXW7jOo/rRhq9UoHaoI/CEx64gCXQWL7441yQ1aomClRFWFo+Pj4ap0jaK2M3kg==
        labels:
          app: scylla
          app.kubernetes.io/managed-by: scylla-operator
          app.kubernetes.io/name: scylla
          scylla-operator.scylladb.com/pod-type: scylladb-node
          scylla/cluster: c
          scylla/datacenter: dc
          scylla/rack: a
          scylla/rack-ordinal: "0"
          scylla/scylla-version: 6.2.2
      spec:
        affinity: {}
        containers:
        - command:
          - /usr/bin/bash
          - -euEo
          - pipefail
          - -O
          - inherit_errexit
          - -c
          - |-
            exec /mnt/shared/scylla-operator sidecar \
            --nodes-broadcast-address-type=ServiceClusterIP \
            --clients-broadcast-address-type=ServiceClusterIP \
            --ip-family=IPv4 \
            --loglevel=2 \
            --external-seeds=10.0.0.1 -- "$@"
          - --
          - ""
          - --developer-mode=0
          image: docker.io/scylladb/scylla:6.2.2
          imagePullPolicy: IfNotPresent
          lifecycle:
            preStop:
              exec:
                command:
                - /usr/bin/bash
                - -euEo
                - pipefail
                - -O
                - inherit_errexit
                - -c
                - |-
                  nodetool drain &
                  sleep 15 &
                  wait
          livenessProbe:
            failureThreshold: 12
            httpGet:
              path: /healthz
              port: 8080
              scheme: HTTP
            periodSeconds: 10
            successThreshold: 1
            timeoutSeconds: 1
          name: scylla
          ports:
          - containerPort: 9042
            name: cql
            protocol: TCP
          readinessProbe:
            failureThreshold: 1
            httpGet:
              path: /readyz
              port: 8080
              scheme: HTTP
            periodSeconds: 10
            successThreshold: 1
            timeoutSeconds: 1
          resources:
            limits:
              cpu: "2"
              memory: 8Gi
            requests:
              cpu: "2"
              memory: 8Gi
          startupProbe:
            failureThreshold: 40
            httpGet:
              path: /healthz
              port: 8080
              scheme: HTTP
            periodSeconds: 10
            successThreshold: 1
            timeoutSeconds: 1
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
          volumeMounts:
          - mountPath: /var/lib/scylla
            name: data
          - mountPath: /mnt/shared
            name: shared
          - mountPath: /mnt/scylla-config
            name: scylla-config-volume
            readOnly: true
        - image: docker.io/scylladb/scylla-operator:1.21.1
          imagePullPolicy: IfNotPresent
          name: scylladb-api-status-probe
          resources: {}
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
        - image: docker.io/scylladb/scylla-operator:1.21.1
          imagePullPolicy: IfNotPresent
          name: scylladb-ignition
          resources: {}
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
        - image: docker.io/scylladb/scylla-manager-agent:3.4.0
          imagePullPolicy: IfNotPresent
          name: scylla-manager-agent
          resources:
            requests:
              cpu: 50m
              memory: 10M
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
          volumeMounts:
          - mountPath: /var/lib/scylla
            name: data
          - mountPath: /mnt/scylla-agent-config/scylla-manager-agent.yaml
            name: scylla-agent-config-volume
            readOnly: true
            subPath: scylla-manager-agent.yaml
        dnsPolicy: ClusterFirstWithHostNet
        initContainers:
        - image: docker.io/scylladb/scylla-operator:1.21.1
          imagePullPolicy: IfNotPresent
          name: sidecar-injection
          resources: {}
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
        restartPolicy: Always
        schedulerName: default-scheduler
        securityContext: {}
        serviceAccount: c-member
        serviceAccountName: c-member
        terminationGracePeriodSeconds: 900
        volumes:
        - emptyDir: {}
          name: shared
        - configMap:
            defaultMode: 420
            name: scylla-config
            optional: true
          name: scylla-config-volume
        - configMap:
            defaultMode: 420
            name: c-managed-config
            optional: false
          name: scylladb-managed-config
        - name: scylla-agent-config-volume
          secret:
            defaultMode: 420
            optional: true
            secretName: scylla-agent-config-secret
    updateStrategy:
      rollingUpdate:
        partition: 0
      type: RollingUpdate
    volumeClaimTemplates:
    - apiVersion: v1
      kind: PersistentVolumeClaim
      metadata:
        annotations:
          kubectl.kubernetes.io/last-applied-configuration: |
            {"apiVersion":"scylla.scylladb.com/v1","kind":"ScyllaCluster","metadata":{"annotations":{},"labels":{"app":"scylla","app.kubernetes.io/managed-by":"scylla-operator","app.kubernetes.io/name":"scylla"},"name":"c","namespace":"test-0295"},"spec":{"agentVersion":"3.4.0","datacenter":{"name":"dc","racks":[{"members":2,"name":"a","resources":{"limits":{"cpu":"2","memory":"8Gi"},"requests":{"cpu":"2","memory":"8Gi"}},"storage":{"capacity":"100Gi"}}]},"externalSeeds":["10.0.0.1"],"version":"6.2.2"}}
        labels:
          app: scylla
          app.kubernetes.io/managed-by: scylla-operator
          app.kubernetes.io/name: scylla
          scylla/cluster: c
          scylla/datacenter: dc
          scylla/rack: a
        name: data
      spec:
        accessModes:
        - ReadWriteOnce
        resources:
          requests:
            storage: 100Gi
        volumeMode: Filesystem
      status:
        phase: Pending
  status:
    availableReplicas: 2
    collisionCount: 0
    currentReplicas: 2
    currentRevision: c-dc-a-5fdf8649d
    observedGeneration: 1
    readyReplicas: 2
    replicas: 2
    updateRevision: c-dc-a-5fdf8649d
    updatedReplicas: 2
- apiVersion: v1
  kind: Pod
  metadata:
    annotations:
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"scylla.scylladb.com/v1","kind":"ScyllaCluster","metadata":{"annotations":{},"labels":{"app":"scylla","app.kubernetes.io/managed-by":"scylla-operator","app.kubernetes.io/name":"scylla"},"name":"c","namespace":"test-0295"},"spec":{"agentVersion":"3.4.0","datacenter":{"name":"dc","racks":[{"members":2,"name":"a","resources":{"limits":{"cpu":"2","memory":"8Gi"},"requests":{"cpu":"2","memory":"8Gi"}},"storage":{"capacity":"100Gi"}}]},"externalSeeds":["10.0.0.1"],"version":"6.2.2"}}
      prometheus.io/port: "9180"
      prometheus.io/scrape: "true"
      scylla-operator.scylladb.com/inputs-hash: S/1WfpSwxeobu5xqzpz/PX0hXW7jOo/rRhq9UoHaoI/CEx64gCXQWL7441yQ1aomClRFWFo+Pj4ap0jaK2M3kg==
    creationTimestamp: "2026-12-31T13:16:13Z"
    generateName: c-dc-a-
    generation: 1
    labels:
      app: scylla
      app.kubernetes.io/managed-by: scylla-operator
      app.kubernetes.io/name: scylla
      apps.kubernetes.io/pod-index: "0"
      controller-revision-hash: c-dc-a-5fdf8649d
      scylla-operator.scylladb.com/pod-type: scylladb-node
      scylla/cluster: c
      scylla/datacenter: dc
      scylla/rack: a
      scylla/rack-ordinal: "0"
      scylla/scylla-version: 6.2.2
      statefulset.kubernetes.io/pod-name: c-dc-a-0
    name: c-dc-a-0
    namespace: test-0295
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: StatefulSet
      name: c-dc-a
      uid: 76a97fd5-e8a7-4878-9805-43b4aec0bce8
    resourceVersion: "49274"
    uid: 878c45df-2a86-4bc2-9dc7-5ae70c00d659
  spec:
    affinity: {}
    containers:
    - command:
      - /usr/bin/bash
      - -euEo
      - pipefail
      - -O
      - inherit_errexit
      - -c
      - |-
        exec /mnt/shared/scylla-operator sidecar \
        --nodes-broadcast-address-type=ServiceClusterIP \
        --clients-broadcast-address-type=ServiceClusterIP \
        --ip-family=IPv4 \
        --loglevel=2 \
        --external-seeds=10.0.0.1 -- "$@"
      - --
      - ""
      - --developer-mode=0
      image: docker.io/scylladb/scylla:6.2.2
      imagePullPolicy: IfNotPresent
      lifecycle:
        preStop:
          exec:
            command:
            - /usr/bin/bash
            - -euEo
            - pipefail
            - -O
            - inherit_errexit
            - -c
            - |-
              nodetool drain &
              sleep 15 &
              wait
      livenessProbe:
        failureThreshold: 12
        httpGet:
          path: /healthz
          port: 8080
          scheme: HTTP
        periodSeconds: 10
        successThreshold: 1
        timeoutSeconds: 1
      name: scylla
      ports:
      - containerPort: 9042
        name: cql
        protocol: TCP
      readinessProbe:
        failureThreshold: 1
        httpGet:
          path: /readyz
          port: 8080
          scheme: HTTP
        periodSeconds: 10
        successThreshold: 1
        timeoutSeconds: 1
      resources:
        limits:
          cpu: "2"
          memory: 8Gi
        requests:
          cpu: "2"
          memory: 8Gi
      startupProbe:
        failureThreshold: 40
        httpGet:
          path: /healthz
          port: 8080
          scheme: HTTP
        periodSeconds: 10
        successThreshold: 1
        timeoutSeconds: 1
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
      volumeMounts:
      - mountPath: /var/lib/scylla
        name: data
      - mountPath: /mnt/shared
        name: shared
      - mountPath: /mnt/scylla-config
        name: scylla-config-volume
        readOnly: true
      - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
        name: kube-api-access-x6kjn
        readOnly: true
    - image: docker.io/scylladb/scylla-operator:1.21.1
      imagePullPolicy: IfNotPresent
      name: scylladb-api-status-probe
      resources: {}
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
      volumeMounts:
      - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
        name: kube-api-access-x6kjn
        readOnly: true
    - image: docker.io/scylladb/scylla-operator:1.21.1
      imagePullPolicy: IfNotPresent
      name: scylladb-ignition
      resources: {}
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
      volumeMounts:
      - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
        name: kube-api-access-x6kjn
        readOnly: true
    - image: docker.io/scylladb/scylla-manager-agent:3.4.0
      imagePullPolicy: IfNotPresent
      name: scylla-manager-agent
      resources:
        requests:
          cpu: 50m
          memory: 10M
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
      volumeMounts:
      - mountPath: /var/lib/scylla
        name: data
      - mountPath: /mnt/scylla-agent-config/scylla-manager-agent.yaml
        name: scylla-agent-config-volume
        readOnly: true
        subPath: scylla-manager-agent.yaml
      - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
        name: kube-api-access-x6kjn
        readOnly: true
    dnsPolicy: ClusterFirstWithHostNet
    enableServiceLinks: true
    hostname: c-dc-a-0
    initContainers:
    - image: docker.io/scylladb/scylla-operator:1.21.1
      imagePullPolicy: IfNotPresent
      name: sidecar-injection
      resources: {}
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
      volumeMounts:
      - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
        name: kube-api-access-x6kjn
        readOnly: true
    preemptionPolicy: PreemptLowerPriority
    priority: 0
    restartPolicy: Always
    schedulerName: default-scheduler
    securityContext: {}
    serviceAccount: c-member
    serviceAccountName: c-member
    subdomain: c-client
    terminationGracePeriodSeconds: 900
    tolerations:
    - effect: NoExecute
      key: node.kubernetes.io/not-ready
      operator: Exists
      tolerationSeconds: 300
    - effect: NoExecute
      key: node.kubernetes.io/unreachable
      operator: Exists
      tolerationSeconds: 300
    volumes:
    - name: data
      persistentVolumeClaim:
        claimName: data-c-dc-a-0
    - emptyDir: {}
      name: shared
    - configMap:
        defaultMode: 420
        name: scylla-config
        optional: true
      name: scylla-config-volume
    - configMap:
        defaultMode: 420
        name: c-managed-config
        optional: false
      name: scylladb-managed-config
    - name: scylla-agent-config-volume
      secret:
        defaultMode: 420
        optional: true
        secretName: scylla-agent-config-secret
    - name: kube-api-access-x6kjn
      projected:
        defaultMode: 420
        sources:
        - serviceAccountToken:
            expirationSeconds: 3607
            path: token
        - configMap:
            items:
            - key: ca.crt
              path: ca.crt
            name: kube-root-ca.crt
        - downwardAPI:
            items:
            - fieldRef:
                apiVersion: v1
                fieldPath: metadata.namespace
              path: namespace
  status:
    conditions:
    - lastProbeTime: null
      lastTransitionTime: "2026-12-31T13:16:08Z"
      status: "True"
      type: ContainersReady
    - lastProbeTime: null
      lastTransitionTime: "2026-12-31T13:16:08Z"
      status: "True"
      type: Ready
    containerStatuses:
    - containerID: testbed://878c45df-2a86-4bc2-9dc7-5ae70c00d659-scylla
      image: docker.io/scylladb/scylla:6.2.2
      imageID: ""
      lastState: {}
      name: scylla
      ready: true
      restartCount: 0
      started: true
      state:
        running:
          startedAt: "2026-12-31T13:16:08Z"
    - containerID: testbed://878c45df-2a86-4bc2-9dc7-5ae70c00d659-scylladb-api-status-probe
      image: docker.io/scylladb/scylla-operator:1.21.1
      imageID: ""
      lastState: {}
      name: scylladb-api-status-probe
      ready: true
      restartCount: 0
      started: true
      state:
        running:
          startedAt: "2026-12-31T13:16:08Z"
    - containerID: testbed://878c45df-2a86-4bc2-9dc7-5ae70c00d659-scylladb-ignition
      image: docker.io/scylladb/scylla-operator:1.21.1
      imageID: ""
      lastState: {}
      name: scylladb-ignition
      ready: true
      restartCount: 0
      started: true
      state:
        running:
          startedAt: "2026-12-31T13:16:08Z"
    - containerID: testbed://878c45df-2a86-4bc2-9dc7-5ae70c00d659-scylla-manager-agent
      image: docker.io/scylladb/scylla-manager-agent:3.4.0
      imageID: ""
      lastState: {}
      name: scylla-manager-agent
      ready: true
      restartCount: 0
      started: true
      state:
        running:
          startedAt: "2026-12-31T13:16:08Z"
    phase: Running
    podIP: 10.244.5.69
    podIPs:
    - ip: 10.244.5.69
    qosClass: Burstable
- apiVersion: v1
  kind: Pod
  metadata:
    annotations:
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"scylla.scylladb.com/v1","kind":"ScyllaCluster","metadata":{"annotations":{},"labels":{"app":"scylla","app.kubernetes.io/managed-by":"scylla-operator","app.kubernetes.io/name":"scylla"},"name":"c","namespace":"test-0295"},"spec":{"agentVersion":"3.4.0","datacenter":{"name":"dc","racks":[{"members":2,"name":"a","resources":{"limits":{"cpu":"2","memory":"8Gi"},"requests":{"cpu":"2","memory":"8Gi"}},"storage":{"capacity":"100Gi"}}]},"externalSeeds":["10.0.0.1"],"version":"6.2.2"}}
      prometheus.io/port: "9180"
      prometheus.io/scrape: "true"
      scylla-operator.scylladb.com/inputs-hash: S/1WfpSwxeobu5xqzpz/PX0hXW7jOo/rRhq9UoHaoI/CEx64gCXQWL7441yQ1aomClRFWFo+Pj4ap0jaK2M3kg==
    creationTimestamp: "2026-12-31T13:16:13Z"
    generateName: c-dc-a-
    generation: 1
    labels:
      app: scylla
      app.kubernetes.io/managed-by: scylla-operator
      app.kubernetes.io/name: scylla
      apps.kubernetes.io/pod-index: "1"
      controller-revision-hash: c-dc-a-5fdf8649d
      scylla-operator.scylladb.com/pod-type: scylladb-node
      scylla/cluster: c
      scylla/datacenter: dc
      scylla/rack: a
      scylla/rack-ordinal: "0"
      scylla/scylla-version: 6.2.2
      statefulset.kubernetes.io/pod-name: c-dc-a-1
    name: c-dc-a-1
    namespace: test-0295
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: StatefulSet
      name: c-dc-a
      uid: 76a97fd5-e8a7-4878-9805-43b4aec0bce8
    resourceVersion: "49334"
    uid: f1a3ebb8-4047-49d9-a347-ede5df8ad0b7
  spec:
    affinity: {}
    containers:
    - command:
      - /usr/bin/bash
      - -euEo
      - pipefail
      - -O
      - inherit_errexit
      - -c
      - |-
        exec /mnt/shared/scylla-operator sidecar \
        --nodes-broadcast-address-type=ServiceClusterIP \
        --clients-broadcast-address-type=ServiceClusterIP \
        --ip-family=IPv4 \
        --loglevel=2 \
        --external-seeds=10.0.0.1 -- "$@"
      - --
      - ""
      - --developer-mode=0
      image: docker.io/scylladb/scylla:6.2.2
      imagePullPolicy: IfNotPresent
      lifecycle:
        preStop:
          exec:
            command:
            - /usr/bin/bash
            - -euEo
            - pipefail
            - -O
            - inherit_errexit
            - -c
            - |-
              nodetool drain &
              sleep 15 &
              wait
      livenessProbe:
        failureThreshold: 12
        httpGet:
          path: /healthz
          port: 8080
          scheme: HTTP
        periodSeconds: 10
        successThreshold: 1
        timeoutSeconds: 1
      name: scylla
      ports:
      - containerPort: 9042
        name: cql
        protocol: TCP
      readinessProbe:
        failureThreshold: 1
        httpGet:
          path: /readyz
          port: 8080
          scheme: HTTP
        periodSeconds: 10
        successThreshold: 1
        timeoutSeconds: 1
      resources:
        limits:
          cpu: "2"
          memory: 8Gi
        requests:
          cpu: "2"
          memory: 8Gi
      startupProbe:
        failureThreshold: 40
        httpGet:
          path: /healthz
          port: 8080
          scheme: HTTP
        periodSeconds: 10
        successThreshold: 1
        timeoutSeconds: 1
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
      volumeMounts:
      - mountPath: /var/lib/scylla
        name: data
      - mountPath: /mnt/shared
        name: shared
      - mountPath: /mnt/scylla-config
        name: scylla-config-volume
        readOnly: true
      - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
        name: kube-api-access-f9sl4
        readOnly: true
    - image: docker.io/scylladb/scylla-operator:1.21.1
      imagePullPolicy: IfNotPresent
      name: scylladb-api-status-probe
      resources: {}
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
      volumeMounts:
      - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
        name: kube-api-access-f9sl4
        readOnly: true
    - image: docker.io/scylladb/scylla-operator:1.21.1
      imagePullPolicy: IfNotPresent
      name: scylladb-ignition
      resources: {}
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
      volumeMounts:
      - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
        name: kube-api-access-f9sl4
        readOnly: true
    - image: docker.io/scylladb/scylla-manager-agent:3.4.0
      imagePullPolicy: IfNotPresent
      name: scylla-manager-agent
      resources:
        requests:
          cpu: 50m
          memory: 10M
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
      volumeMounts:
      - mountPath: /var/lib/scylla
        name: data
      - mountPath: /mnt/scylla-agent-config/scylla-manager-agent.yaml
        name: scylla-agent-config-volume
        readOnly: true
        subPath: scylla-manager-agent.yaml
      - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
        name: kube-api-access-f9sl4
        readOnly: true
    dnsPolicy: ClusterFirstWithHostNet
    enableServiceLinks: true
    hostname: c-dc-a-1
    initContainers:
    - image: docker.io/scylladb/scylla-operator:1.21.1
      imagePullPolicy: IfNotPresent
      name: sidecar-injection
      resources: {}
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
      volumeMounts:
      - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
        name: kube-api-access-f9sl4
        readOnly: true
    preemptionPolicy: PreemptLowerPriority
    priority: 0
    restartPolicy: Always
    schedulerName: default-scheduler
    securityContext: {}
    serviceAccount: c-member
    serviceAccountName: c-member
    subdomain: c-client
    terminationGracePeriodSeconds: 900
    tolerations:
    - effect: NoExecute
      key: node.kubernetes.io/not-ready
      operator: Exists
      tolerationSeconds: 300
    - effect: NoExecute
      key: node.kubernetes.io/unreachable
      operator: Exists
      tolerationSeconds: 300
    volumes:
    - name: data
      persistentVolumeClaim:
        claimName: data-c-dc-a-1
    - emptyDir: {}
      name: shared
    - configMap:
        defaultMode: 420
        name: scylla-config
        optional: true
      name: scylla-config-volume
    - configMap:
        defaultMode: 420
        name: c-managed-config
        optional: false
      name: scylladb-managed-config
    - name: scylla-agent-config-volume
      secret:
        defaultMode: 420
        optional: true
        secretName: scylla-agent-config-secret
    - name: kube-api-access-f9sl4
      projected:
        defaultMode: 420
        sources:
        - serviceAccountToken:
            expirationSeconds: 3607
            path: token
        - configMap:
            items:
            - key: ca.crt
              path: ca.crt
            name: kube-root-ca.crt
        - downwardAPI:
            items:
            - fieldRef:
                apiVersion: v1
                fieldPath: metadata.namespace
              path: namespace
  status:
    conditions:
    - lastProbeTime: null
      lastTransitionTime: "2026-12-31T13:16:08Z"
      status: "True"
      type: ContainersReady
    - lastProbeTime: null
      lastTransitionTime: "2026-12-31T13:16:08Z"
      status: "True"
      type: Ready
    containerStatuses:
    - containerID: testbed://f1a3ebb8-4047-49d9-a347-ede5df8ad0b7-scylla
      image: docker.io/scylladb/scylla:6.2.2
      imageID: ""
      lastState: {}
      name: scylla
      ready: true
      restartCount: 0
      started: true
      state:
        running:
          startedAt: "2026-12-31T13:16:08Z"
    - containerID: testbed://f1a3ebb8-4047-49d9-a347-ede5df8ad0b7-scylladb-api-status-probe
      image: docker.io/scylladb/scylla-operator:1.21.1
      imageID: ""
      lastState: {}
      name: scylladb-api-status-probe
      ready: true
      restartCount: 0
      started: true
      state:
        running:
          startedAt: "2026-12-31T13:16:08Z"
    - containerID: testbed://f1a3ebb8-4047-49d9-a347-ede5df8ad0b7-scylladb-ignition
      image: docker.io/scylladb/scylla-operator:1.21.1
      imageID: ""
      lastState: {}
      name: scylladb-ignition
      ready: true
      restartCount: 0
      started: true
      state:
        running:
          startedAt: "2026-12-31T13:16:08Z"
    - containerID: testbed://f1a3ebb8-4047-49d9-a347-ede5df8ad0b7-scylla-manager-agent
      image: docker.io/scylladb/scylla-manager-agent:3.4.0
      imageID: ""
      lastState: {}
      name: scylla-manager-agent
      ready: true
      restartCount: 0
      started: true
      state:
        running:
          startedAt: "2026-12-31T13:16:08Z"
    phase: Running
    podIP: 10.244.5.72
    podIPs:
    - ip: 10.244.5.72
    qosClass: Burstable
- apiVersion: v1
  kind: Pod
  metadata:
    annotations:
      internal.scylla-operator.scylladb.com/cleanup-token-ring-hash: ring-1
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"scylla.scylladb.com/v1","kind":"ScyllaCluster","metadata":{"annotations":{},"labels":{"app":"scylla","app.kubernetes.io/managed-by":"scylla-operator","app.kubernetes.io/name":"scylla"},"name":"c","namespace":"test-0295"},"spec":{"agentVersion":"3.4.0","datacenter":{"name":"dc","racks":[{"members":2,"name":"a","resources":{"limits":{"cpu":"2","memory":"8Gi"},"requests":{"cpu":"2","memory":"8Gi"}},"storage":{"capacity":"100Gi"}}]},"externalSeeds":["10.0.0.1"],"version":"6.2.2"}}
    creationTimestamp: "2026-12-31T13:16:14Z"
    finalizers:
    - batch.kubernetes.io/job-tracking
    generateName: cleanup-c-dc-a-0-
    generation: 1
    labels:
      app: scylla
      app.kubernetes.io/managed-by: scylla-operator
      app.kubernetes.io/name: scylla
      batch.kubernetes.io/controller-uid: 5988cfa3-281f-4f00-96a8-84e36af43b70
      batch.kubernetes.io/job-name: cleanup-c-dc-a-0
      controller-uid: 5988cfa3-281f-4f00-96a8-84e36af43b70
      job-name: cleanup-c-dc-a-0
      scylla-operator.scylladb.com/node-job: c-dc-a-0
      scylla-operator.scylladb.com/node-job-type: Cleanup
      scylla/cluster: c
    name: cleanup-c-dc-a-0-2f9gz
    namespace: test-0295
    ownerReferences:
    - apiVersion: batch/v1
      blockOwnerDeletion: true
      controller: true
      kind: Job
      name: cleanup-c-dc-a-0
      uid: 5988cfa3-281f-4f00-96a8-84e36af43b70
    resourceVersion: "49559"
    uid: 74847b98-0000-4c4a-918e-fa8afc987631
  spec:
    affinity: {}
    containers:
    - image: docker.io/scylladb/scylla-operator:1.21.1
      imagePullPolicy: IfNotPresent
      name: cleanup
      resources: {}
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
      volumeMounts:
      - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
        name: kube-api-access-4dxnq
        readOnly: true
    dnsPolicy: ClusterFirst
    enableServiceLinks: true
    preemptionPolicy: PreemptLowerPriority
    priority: 0
    restartPolicy: OnFailure
    schedulerName: default-scheduler
    securityContext: {}
    serviceAccount: default
    serviceAccountName: default
    terminationGracePeriodSeconds: 30
    tolerations:
    - effect: NoExecute
      key: node.kubernetes.io/not-ready
      operator: Exists
      tolerationSeconds: 300
    - effect: NoExecute
      key: node.kubernetes.io/unreachable
      operator: Exists
      tolerationSeconds: 300
    volumes:
    - name: kube-api-access-4dxnq
      projected:
        defaultMode: 420
        sources:
        - serviceAccountToken:
            expirationSeconds: 3607
            path: token
        - configMap:
            items:
            - key: ca.crt
              path: ca.crt
            name: kube-root-ca.crt
        - downwardAPI:
            items:
            - fieldRef:
                apiVersion: v1
                fieldPath: metadata.namespace
              path: namespace
  status:
    conditions:
    - lastProbeTime: null
      lastTransitionTime: "2026-12-31T13:16:14Z"
      status: "True"
      type: ContainersReady
    - lastProbeTime: null
      lastTransitionTime: "2026-12-31T13:16:14Z"
      status: "True"
      type: Ready
    containerStatuses:
    - containerID: testbed://74847b98-0000-4c4a-918e-fa8afc987631-cleanup
      image: docker.io/scylladb/scylla-operator:1.21.1
      imageID: ""
      lastState: {}
      name: cleanup
      ready: true
      restartCount: 0
      started: true
      state:
        running:
          startedAt: "2026-12-31T13:16:14Z"
    phase: Running
    podIP: 10.244.5.84
    podIPs:
    - ip: 10.244.5.84
    qosClass: BestEffort
- apiVersion: v1
  kind: Pod
  metadata:
    annotations:
      internal.scylla-operator.scylladb.com/cleanup-token-ring-hash: ring-1
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"scylla.scylladb.com/v1","kind":"ScyllaCluster","metadata":{"annotations":{},"labels":{"app":"scylla","app.kubernetes.io/managed-by":"scylla-operator","app.kubernetes.io/name":"scylla"},"name":"c","namespace":"test-0295"},"spec":{"agentVersion":"3.4.0","datacenter":{"name":"dc","racks":[{"members":2,"name":"a","resources":{"limits":{"cpu":"2","memory":"8Gi"},"requests":{"cpu":"2","memory":"8Gi"}},"storage":{"capacity":"100Gi"}}]},"externalSeeds":["10.0.0.1"],"version":"6.2.2"}}
    creationTimestamp: "2026-12-31T13:16:15Z"
    finalizers:
    - batch.kubernetes.io/job-tracking
    generateName: cleanup-c-dc-a-1-
    generation: 1
    labels:
      app: scylla
      app.kubernetes.io/managed-by: scylla-operator
      app.kubernetes.io/name: scylla
      batch.kubernetes.io/controller-uid: f21be049-7bd9-4684-993e-15911b78434a
      batch.kubernetes.io/job-name: cleanup-c-dc-a-1
      controller-uid: f21be049-7bd9-4684-993e-15911b78434a
      job-name: cleanup-c-dc-a-1
      scylla-operator.scylladb.com/node-job: c-dc-a-1
      scylla-operator.scylladb.com/node-job-type: Cleanup
      scylla/cluster: c
    name: cleanup-c-dc-a-1-9d96k
    namespace: test-0295
    ownerReferences:
    - apiVersion: batch/v1
      blockOwnerDeletion: true
      controller: true
      kind: Job
      name: cleanup-c-dc-a-1
      uid: f21be049-7bd9-4684-993e-15911b78434a
    resourceVersion: "49604"
    uid: 2b413372-f27e-47f6-b972-afc57f58640d
  spec:
    affinity: {}
    containers:
    - image: docker.io/scylladb/scylla-operator:1.21.1
      imagePullPolicy: IfNotPresent
      name: cleanup
      resources: {}
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
      volumeMounts:
      - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
        name: kube-api-access-m276v
        readOnly: true
    dnsPolicy: ClusterFirst
    enableServiceLinks: true
    preemptionPolicy: PreemptLowerPriority
    priority: 0
    restartPolicy: OnFailure
    schedulerName: default-scheduler
    securityContext: {}
    serviceAccount: default
    serviceAccountName: default
    terminationGracePeriodSeconds: 30
    tolerations:
    - effect: NoExecute
      key: node.kubernetes.io/not-ready
      operator: Exists
      tolerationSeconds: 300
    - effect: NoExecute
      key: node.kubernetes.io/unreachable
      operator: Exists
      tolerationSeconds: 300
    volumes:
    - name: kube-api-access-m276v
      projected:
        defaultMode: 420
        sources:
        - serviceAccountToken:
            expirationSeconds: 3607
            path: token
        - configMap:
            items:
            - key: ca.crt
              path: ca.crt
            name: kube-root-ca.crt
        - downwardAPI:
            items:
            - fieldRef:
                apiVersion: v1
                fieldPath: metadata.namespace
              path: namespace
  status:
    conditions:
    - lastProbeTime: null
      lastTransitionTime: "2026-12-31T13:16:15Z"
      status: "True"
      type: ContainersReady
    - lastProbeTime: null
      lastTransitionTime: "2026-12-31T13:16:15Z"
      status: "True"
      type: Ready
    containerStatuses:
    - containerID: testbed://2b413372-f27e-47f6-b972-afc57f58640d-cleanup
      image: docker.io/scylladb/scylla-operator:1.21.1
      imageID: ""
      lastState: {}
      name: cleanup
      ready: true
      restartCount: 0
      started: true
      state:
        running:
          startedAt: "2026-12-31T13:16:15Z"
    phase: Running
    podIP: 10.244.5.85
    podIPs:
    - ip: 10.244.5.85
    qosClass: BestEffort
- apiVersion: v1
  kind: Service
  metadata:
    annotations:
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"scylla.scylladb.com/v1","kind":"ScyllaCluster","metadata":{"annotations":{},"labels":{"app":"scylla","app.kubernetes.io/managed-by":"scylla-operator","app.kubernetes.io/name":"scylla"},"name":"c","namespace":"test-0295"},"spec":{"agentVersion":"3.4.0","datacenter":{"name":"dc","racks":[{"members":2,"name":"a","resources":{"limits":{"cpu":"2","memory":"8Gi"},"requests":{"cpu":"2","memory":"8Gi"}},"storage":{"capacity":"100Gi"}}]},"externalSeeds":["10.0.0.1"],"version":"6.2.2"}}
      scylla-operator.scylladb.com/managed-hash: fBUnnDLl2lr0XMZyXxt+fBEHPI7v9ufCRINy2t60+9zBAepeQ+JiHLBvg1IarBk1qVEYeVxk8LBSlOjB+/I8qg==
    creationTimestamp: "2026-12-31T13:16:13Z"
    labels:
      app: scylla
      app.kubernetes.io/managed-by: scylla-operator
      app.kubernetes.io/name: scylla
      scylla-operator.scylladb.com/scylla-service-type: identity
      scylla/cluster: c
    name: c-client
    namespace: test-0295
    ownerReferences:
    - apiVersion: scylla.scylladb.com/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: ScyllaDBDatacenter
      name: c
      uid: a5b6470b-b3cf-4cb7-b3b4-103e47a14396
    resourceVersion: "49235"
    uid: 7af509ad-9d00-4641-acb3-444ac03b4740
  spec:
    clusterIP: 10.96.18.149
    clusterIPs:
    - 10.96.18.149
    internalTrafficPolicy: Cluster
    ipFamilies:
    - IPv4
    ipFamilyPolicy: SingleStack
    ports:
    - name: inter-node-communication
      port: 7000
      protocol: TCP
      targetPort: 7000
    - name: cql
      port: 9042
      protocol: TCP
      targetPort: 9042
    selector:
      app: scylla
      app.kubernetes.io/managed-by: scylla-operator
      app.kubernetes.io/name: scylla
      scylla-operator.scylladb.com/pod-type: scylladb-node
      scylla/cluster: c
    sessionAffinity: None
    type: ClusterIP
  status:
    loadBalancer: {}
- apiVersion: v1
  kind: Service
  metadata:
    annotations:
      internal.scylla-operator.scylladb.com/current-token-ring-hash: ring-1
      internal.scylla-operator.scylladb.com/host-id: 4b57e0b9-0067-4b96-880f-67dcb714428e
      internal.scylla-operator.scylladb.com/last-cleaned-up-token-ring-hash: ring-0
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"scylla.scylladb.com/v1","kind":"ScyllaCluster","metadata":{"annotations":{},"labels":{"app":"scylla","app.kubernetes.io/managed-by":"scylla-operator","app.kubernetes.io/name":"scylla"},"name":"c","namespace":"test-0295"},"spec":{"agentVersion":"3.4.0","datacenter":{"name":"dc","racks":[{"members":2,"name":"a","resources":{"limits":{"cpu":"2","memory":"8Gi"},"requests":{"cpu":"2","memory":"8Gi"}},"storage":{"capacity":"100Gi"}}]},"externalSeeds":["10.0.0.1"],"version":"6.2.2"}}
      scylla-operator.scylladb.com/managed-hash: PqJr84I+K/1Ye4V6ajK1Fst3ziL/1YO9IgurgUEHskAKSQoGPSXMtRI43YuwzvuYJRa05r+HmGy0LpKAQ7p3fQ==
    creationTimestamp: "2026-12-31T13:16:13Z"
    labels:
      app: scylla
      app.kubernetes.io/managed-by: scylla-operator
      app.kubernetes.io/name: scylla
      scylla-operator.scylladb.com/scylla-service-type: member
      scylla/cluster: c
      scylla/datacenter: dc
      scylla/rack: a
    name: c-dc-a-0
    namespace: test-0295
    ownerReferences:
    - apiVersion: scylla.scylladb.com/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: ScyllaDBDatacenter
      name: c
      uid: a5b6470b-b3cf-4cb7-b3b4-103e47a14396
    resourceVersion: "49513"
    uid: 4b57e0b9-0067-4b96-880f-67dcb714428e
  spec:
    clusterIP: 10.96.32.23
    clusterIPs:
    - 10.96.32.23
    internalTrafficPolicy: Cluster
    ipFamilies:
    - IPv4
    ipFamilyPolicy: SingleStack
    ports:
    - name: inter-node-communication
      port: 7000
      protocol: TCP
      targetPort: 7000
    - name: cql
      port: 9042
      protocol: TCP
      targetPort: 9042
    publishNotReadyAddresses: true
    selector:
      statefulset.kubernetes.io/pod-name: c-dc-a-0
    sessionAffinity: None
    type: ClusterIP
  status:
    loadBalancer: {}
- apiVersion: v1
  kind: Service
  metadata:
    annotations:
      internal.scylla-operator.scylladb.com/current-token-ring-hash: ring-1
      internal.scylla-operator.scylladb.com/host-id: ef76700a-d87b-405e-97bf-924acb14a706
      internal.scylla-operator.scylladb.com/last-cleaned-up-token-ring-hash: ring-0
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"scylla.scylladb.com/v1","kind":"ScyllaCluster","metadata":{"annotations":{},"labels":{"app":"scylla","app.kubernetes.io/managed-by":"scylla-operator","app.kubernetes.io/name":"scylla"},"name":"c","namespace":"test-0295"},"spec":{"agentVersion":"3.4.0","datacenter":{"name":"dc","racks":[{"members":2,"name":"a","resources":{"limits":{"cpu":"2","memory":"8Gi"},"requests":{"cpu":"2","memory":"8Gi"}},"storage":{"capacity":"100Gi"}}]},"externalSeeds":["10.0.0.1"],"version":"6.2.2"}}
      scylla-operator.scylladb.com/managed-hash: KwPfN2aYlDBG2+Toqz9mVqrI+6fzbpg0dXNoaGf+68hK80EcVC//RbezuYte4XlxWKRbVjRsewEmMyQggUBxtw==
    creationTimestamp: "2026-12-31T13:16:13Z"
    labels:
      app: scylla
      app.kubernetes.io/managed-by: scylla-operator
      app.kubernetes.io/name: scylla
      scylla-operator.scylladb.com/scylla-service-type: member
      scylla/cluster: c
      scylla/datacenter: dc
      scylla/rack: a
    name: c-dc-a-1
    namespace: test-0295
    ownerReferences:
    - apiVersion: scylla.scylladb.com/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: ScyllaDBDatacenter
      name: c
      uid: a5b6470b-b3cf-4cb7-b3b4-103e47a14396
    resourceVersion: "49529"
    uid: ef76700a-d87b-405e-97bf-924acb14a706
  spec:
    clusterIP: 10.96.6.214
    clusterIPs:
    - 10.96.6.214
    internalTrafficPolicy: Cluster
    ipFamilies:
    - IPv4
    ipFamilyPolicy: SingleStack
    ports:
    - name: inter-node-communication
      port: 7000
      protocol: TCP
      targetPort: 7000
    - name: cql
      port: 9042
      protocol: TCP
      targetPort: 9042
    publishNotReadyAddresses: true
    selector:
      statefulset.kubernetes.io/pod-name: c-dc-a-1
    sessionAffinity: None
    type: ClusterIP
  status:
    loadBalancer: {}
- apiVersion: policy/v1
  kind: PodDisruptionBudget
  metadata:
    annotations:
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"scylla.scylladb.com/v1","kind":"ScyllaCluster","metadata":{"annotations":{},"labels":{"app":"scylla","app.kubernetes.io/managed-by":"scylla-operator","app.kubernetes.io/name":"scylla"},"name":"c","namespace":"test-0295"},"spec":{"agentVersion":"3.4.0","datacenter":{"name":"dc","racks":[{"members":2,"name":"a","resources":{"limits":{"cpu":"2","memory":"8Gi"},"requests":{"cpu":"2","memory":"8Gi"}},"storage":{"capacity":"100Gi"}}]},"externalSeeds":["10.0.0.1"],"version":"6.2.2"}}
      scylla-operator.scylladb.com/managed-hash: Z4M89Us8rnbGS6svYpDrlowe3XMvij+poObrKaFrODTnBb0ok3neI3+eVVAD16McVnYKfnqdH7v7wQ4Lr9+UYQ==
    creationTimestamp: "2026-12-31T13:16:13Z"
    generation: 1
    labels:
      app: scylla
      app.kubernetes.io/managed-by: scylla-operator
      app.kubernetes.io/name: scylla
      scylla/cluster: c
    name: c
    namespace: test-0295
    ownerReferences:
    - apiVersion: scylla.scylladb.com/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: ScyllaDBDatacenter
      name: c
      uid: a5b6470b-b3cf-4cb7-b3b4-103e47a14396
    resourceVersion: "49637"
    uid: 40111a03-5468-4b2e-99d2-59f87ea6673d
  spec:
    maxUnavailable: 1
    selector:
      matchLabels:
        app: scylla
        app.kubernetes.io/managed-by: scylla-operator
        app.kubernetes.io/name: scylla
        scylla/cluster: c
  status:
    conditions:
    - lastTransitionTime: "2026-12-31T13:16:15Z"
      message: jobs.batch does not implement the scale subresource
      observedGeneration: 1
      reason: SyncFailed
      status: "False"
      type: DisruptionAllowed
    currentHealthy: 2
    desiredHealthy: 1
    disruptionsAllowed: 0
    expectedPods: 2
    observedGeneration: 1
- apiVersion: batch/v1
  kind: Job
  metadata:
    annotations:
      internal.scylla-operator.scylladb.com/cleanup-token-ring-hash: ring-1
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"scylla.scylladb.com/v1","kind":"ScyllaCluster","metadata":{"annotations":{},"labels":{"app":"scylla","app.kubernetes.io/managed-by":"scylla-operator","app.kubernetes.io/name":"scylla"},"name":"c","namespace":"test-0295"},"spec":{"agentVersion":"3.4.0","datacenter":{"name":"dc","racks":[{"members":2,"name":"a","resources":{"limits":{"cpu":"2","memory":"8Gi"},"requests":{"cpu":"2","memory":"8Gi"}},"storage":{"capacity":"100Gi"}}]},"externalSeeds":["10.0.0.1"],"version":"6.2.2"}}
      scylla-operator.scylladb.com/managed-hash: KceY0UyhO71NBGFeVSWE5dKnwEXe46DaoB1j4xF6kO+GhSCLgFC+41h9zWhFlE25WXENUKHTEuXoZt+Ll+uEJQ==
    creationTimestamp: "2026-12-31T13:16:14Z"
    generation: 1
    labels:
      app: scylla
      app.kubernetes.io/managed-by: scylla-operator
      app.kubernetes.io/name: scylla
      scylla-operator.scylladb.com/node-job: c-dc-a-0
      scylla-operator.scylladb.com/node-job-type: Cleanup
      scylla/cluster: c
    name: cleanup-c-dc-a-0
    namespace: test-0295
    ownerReferences:
    - apiVersion: scylla.scylladb.com/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: ScyllaDBDatacenter
      name: c
      uid: a5b6470b-b3cf-4cb7-b3b4-103e47a14396
    resourceVersion: "49682"
    uid: 5988cfa3-281f-4f00-96a8-84e36af43b70
  spec:
    backoffLimit: 6
    completionMode: NonIndexed
    completions: 1
    manualSelector: false
    parallelism: 1
    podReplacementPolicy: TerminatingOrFailed
    selector:
      matchLabels:
        batch.kubernetes.io/controller-uid: 5988cfa3-281f-4f00-96a8-84e36af43b70
    suspend: false
    template:
      metadata:
        annotations:
          internal.scylla-operator.scylladb.com/cleanup-token-ring-hash: ring-1
          kubectl.kubernetes.io/last-applied-configuration: |
            {"apiVersion":"scylla.scylladb.com/v1","kind":"ScyllaCluster","metadata":{"annotations":{},"labels":{"app":"scylla","app.kubernetes.io/managed-by":"scylla-operator","app.kubernetes.io/name":"scylla"},"name":"c","namespace":"test-0295"},"spec":{"agentVersion":"3.4.0","datacenter":{"name":"dc","racks":[{"members":2,"name":"a","resources":{"limits":{"cpu":"2","memory":"8Gi"},"requests":{"cpu":"2","memory":"8Gi"}},"storage":{"capacity":"100Gi"}}]},"externalSeeds":["10.0.0.1"],"version":"6.2.2"}}
        labels:
          app: scylla
          app.kubernetes.io/managed-by: scylla-operator
          app.kubernetes.io/name: scylla
          batch.kubernetes.io/controller-uid: 5988cfa3-281f-4f00-96a8-84e36af43b70
          batch.kubernetes.io/job-name: cleanup-c-dc-a-0
          controller-uid: 5988cfa3-281f-4f00-96a8-84e36af43b70
          job-name: cleanup-c-dc-a-0
          scylla-operator.scylladb.com/node-job: c-dc-a-0
          scylla-operator.scylladb.com/node-job-type: Cleanup
          scylla/cluster: c
      spec:
        affinity: {}
        containers:
        - image: docker.io/scylladb/scylla-operator:1.21.1
          imagePullPolicy: IfNotPresent
          name: cleanup
          resources: {}
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
        dnsPolicy: ClusterFirst
        restartPolicy: OnFailure
        schedulerName: default-scheduler
        securityContext: {}
        terminationGracePeriodSeconds: 30
  status:
    active: 1
    ready: 1
    startTime: "2026-12-31T13:16:14Z"
    terminating: 0
    uncountedTerminatedPods: {}
- apiVersion: batch/v1
  kind: Job
  metadata:
    annotations:
      internal.scylla-operator.scylladb.com/cleanup-token-ring-hash: ring-1
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"scylla.scylladb.com/v1","kind":"ScyllaCluster","metadata":{"annotations":{},"labels":{"app":"scylla","app.kubernetes.io/managed-by":"scylla-operator","app.kubernetes.io/name":"scylla"},"name":"c","namespace":"test-0295"},"spec":{"agentVersion":"3.4.0","datacenter":{"name":"dc","racks":[{"members":2,"name":"a","resources":{"limits":{"cpu":"2","memory":"8Gi"},"requests":{"cpu":"2","memory":"8Gi"}},"storage":{"capacity":"100Gi"}}]},"externalSeeds":["10.0.0.1"],"version":"6.2.2"}}
      scylla-operator.scylladb.com/managed-hash: VcYfdpwfb2nVrglxoKyH++Pd8FZFNkmXU3Cei5zXJFLmNGYRJEtyJWpxzS742xjM8Xzj84Tk9WViVpxu+w27QA==
    creationTimestamp: "2026-12-31T13:16:15Z"
    generation: 1
    labels:
      app: scylla
      app.kubernetes.io/managed-by: scylla-operator
      app.kubernetes.io/name: scylla
      scylla-operator.scylladb.com/node-job: c-dc-a-1
      scylla-operator.scylladb.com/node-job-type: Cleanup
      scylla/cluster: c
    name: cleanup-c-dc-a-1
    namespace: test-0295
    ownerReferences:
    - apiVersion: scylla.scylladb.com/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: ScyllaDBDatacenter
      name: c
      uid: a5b6470b-b3cf-4cb7-b3b4-103e47a14396
    resourceVersion: "49707"
    uid: f21be049-7bd9-4684-993e-15911b78434a
  spec:
    backoffLimit: 6
    completionMode: NonIndexed
    completions: 1
    manualSelector: false
    parallelism: 1
    podReplacementPolicy: TerminatingOrFailed
    selector:
      matchLabels:
        batch.kubernetes.io/controller-uid: f21be049-7bd9-4684-993e-15911b78434a
    suspend: false
    template:
      metadata:
        annotations:
          internal.scylla-operator.scylladb.com/cleanup-token-ring-hash: ring-1
          kubectl.kubernetes.io/last-applied-configuration: |
            {"apiVersion":"scylla.scylladb.com/v1","kind":"ScyllaCluster","metadata":{"annotations":{},"labels":{"app":"scylla","app.kubernetes.io/managed-by":"scylla-operator","app.kubernetes.io/name":"scylla"},"name":"c","namespace":"test-0295"},"spec":{"agentVersion":"3.4.0","datacenter":{"name":"dc","racks":[{"members":2,"name":"a","resources":{"limits":{"cpu":"2","memory":"8Gi"},"requests":{"cpu":"2","memory":"8Gi"}},"storage":{"capacity":"100Gi"}}]},"externalSeeds":["10.0.0.1"],"version":"6.2.2"}}
        labels:
          app: scylla
          app.kubernetes.io/managed-by: scylla-operator
          app.kubernetes.io/name: scylla
          batch.kubernetes.io/controller-uid: f21be049-7bd9-4684-993e-15911b78434a
          batch.kubernetes.io/job-name: cleanup-c-dc-a-1
          controller-uid: f21be049-7bd9-4684-993e-15911b78434a
          job-name: cleanup-c-dc-a-1
          scylla-operator.scylladb.com/node-job: c-dc-a-1
          scylla-operator.scylladb.com/node-job-type: Cleanup
          scylla/cluster: c
      spec:
        affinity: {}
        containers:
        - image: docker.io/scylladb/scylla-operator:1.21.1
          imagePullPolicy: IfNotPresent
          name: cleanup
          resources: {}
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
        dnsPolicy: ClusterFirst
        restartPolicy: OnFailure
        schedulerName: default-scheduler
        securityContext: {}
        terminationGracePeriodSeconds: 30
  status:
    active: 1
    ready: 1
    startTime: "2026-12-31T13:16:15Z"
    terminating: 0
    uncountedTerminatedPods: {}
- apiVersion: v1
  kind: PersistentVolumeClaim
  metadata:
    annotations:
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"scylla.scylladb.com/v1","kind":"ScyllaCluster","metadata":{"annotations":{},"labels":{"app":"scylla","app.kubernetes.io/managed-by":"scylla-operator","app.kubernetes.io/name":"scylla"},"name":"c","namespace":"test-0295"},"spec":{"agentVersion":"3.4.0","datacenter":{"name":"dc","racks":[{"members":2,"name":"a","resources":{"limits":{"cpu":"2","memory":"8Gi"},"requests":{"cpu":"2","memory":"8Gi"}},"storage":{"capacity":"100Gi"}}]},"externalSeeds":["10.0.0.1"],"version":"6.2.2"}}
    creationTimestamp: "2026-12-31T13:16:13Z"
    finalizers:
    - kubernetes.io/pvc-protection
    labels:
      app: scylla
      app.kubernetes.io/managed-by: scylla-operator
      app.kubernetes.io/name: scylla
      scylla/cluster: c
      scylla/datacenter: dc
      scylla/rack: a
    name: data-c-dc-a-0
    namespace: test-0295
    resourceVersion: "49240"
    uid: 11a80437-092a-4468-acd1-c9baa6afa9d2
  spec:
    accessModes:
    - ReadWriteOnce
    resources:
      requests:
        storage: 100Gi
    volumeMode: Filesystem
  status:
    phase: Pending
- apiVersion: v1
  kind: PersistentVolumeClaim
  metadata:
    annotations:
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"scylla.scylladb.com/v1","kind":"ScyllaCluster","metadata":{"annotations":{},"labels":{"app":"scylla","app.kubernetes.io/managed-by":"scylla-operator","app.kubernetes.io/name":"scylla"},"name":"c","namespace":"test-0295"},"spec":{"agentVersion":"3.4.0","datacenter":{"name":"dc","racks":[{"members":2,"name":"a","resources":{"limits":{"cpu":"2","memory":"8Gi"},"requests":{"cpu":"2","memory":"8Gi"}},"storage":{"capacity":"100Gi"}}]},"externalSeeds":["10.0.0.1"],"version":"6.2.2"}}
    creationTimestamp: "2026-12-31T13:16:13Z"
    finalizers:
    - kubernetes.io/pvc-protection
    labels:
      app: scylla
      app.kubernetes.io/managed-by: scylla-operator
      app.kubernetes.io/name: scylla
      scylla/cluster: c
      scylla/datacenter: dc
      scylla/rack: a
    name: data-c-dc-a-1
    namespace: test-0295
    resourceVersion: "49298"
    uid: 237c29bc-b7bb-4f61-999c-f9be034db960
  spec:
    accessModes:
    - ReadWriteOnce
    resources:
      requests:
        storage: 100Gi
    volumeMode: Filesystem
  status:
    phase: Pending
kind: List
metadata:
  resourceVersion: ""
