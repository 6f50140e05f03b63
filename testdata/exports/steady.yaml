apiVersion: v1
items:
- apiVersion: scylla.scylladb.com/v1
  kind: ScyllaCluster
  metadata:
    annotations:
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"scylla.scylladb.com/v1","kind":"ScyllaCluster","metadata":{"annotations":{},"name":"c","namespace":"test-0001"},"spec":{"agentVersion":"3.4.0","datacenter":{"name":"dc","racks":[{"members":2,"name":"a","resources":{"limits":{"cpu":"2","memory":"8Gi"},"requests":{"cpu":"2","memory":"8Gi"}},"storage":{"capacity":"100Gi"}},{"members":1,"name":"b","resources":{"limits":{"cpu":"2","memory":"8Gi"},"requests":{"cpu":"2","memory":"8Gi"}},"storage":{"capacity":"100Gi"}}]},"externalSeeds":["10.0.0.1"],"version":"6.2.2"}}
    creationTimestamp: "2026-12-26T10:04:22Z"
    generation: 1
    name: c
    namespace: test-0001
    resourceVersion: "358"
    uid: 7a35a138-510d-46df-afbd-0cc5790036d8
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
      - agentResources:
          requests:
            cpu: 50m
            memory: 10M
        members: 1
        name: b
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
    availableMembers: 3
    conditions:
    - lastTransitionTime: "2026-12-26T10:04:22Z"
      message: ""
      observedGeneration: 1
      reason: AsExpected
      status: "False"
      type: ServiceAccountControllerProgressing
    - lastTransitionTime: "2026-12-26T10:04:22Z"
      message: ""
      observedGeneration: 1
      reason: AsExpected
      status: "False"
      type: ServiceAccountControllerDegraded
    - lastTransitionTime: "2026-12-26T10:04:22Z"
      message: ""
      observedGeneration: 1
      reason: AsExpected
      status: "False"
      type: ConfigControllerProgressing
    - lastTransitionTime: "2026-12-26T10:04:22Z"
      message: ""
      observedGeneration: 1
      reason: AsExpected
      status: "False"
      type: ConfigControllerDegraded
    - lastTransitionTime: "2026-12-26T10:04:23Z"
      message: ""
      observedGeneration: 1
      reason: AsExpected
      status: "False"
      type: StatefulSetControllerProgressing
    - lastTransitionTime: "2026-12-26T10:04:22Z"
      message: ""
      observedGeneration: 1
      reason: AsExpected
      status: "False"
      type: StatefulSetControllerDegraded
    - lastTransitionTime: "2026-12-26T10:04:22Z"
      message: ""
      observedGeneration: 1
      reason: AsExpected
      status: "False"
      type: ServiceControllerProgressing
    - lastTransitionTime: "2026-12-26T10:04:22Z"
      message: ""
      observedGeneration: 1
      reason: AsExpected
      status: "False"
      type: ServiceControllerDegraded
    - lastTransitionTime: "2026-12-26T10:04:22Z"
      message: ""
      observedGeneration: 1
      reason: AsExpected
      status: "False"
      type: PDBControllerProgressing
    - lastTransitionTime: "2026-12-26T10:04:22Z"
      message: ""
      observedGeneration: 1
      reason: AsExpected
      status: "False"
      type: PDBControllerDegraded
    - lastTransitionTime: "2026-12-26T10:04:23Z"
      message: ""
      observedGeneration: 1
      reason: AsExpected
      status: "False"
      type: JobControllerProgressing
    - lastTransitionTime: "2026-12-26T10:04:22Z"
      message: ""
      observedGeneration: 1
      reason: AsExpected
      status: "False"
      type: JobControllerDegraded
    - lastTransitionTime: "2026-12-26T10:04:23Z"
      message: ""
      observedGeneration: 1
      reason: AsExpected
      status: "True"
      type: StatefulSetControllerAvailable
    - lastTransitionTime: "2026-12-26T10:04:23Z"
      message: ""
      observedGeneration: 1
      reason: AsExpected
      status: "True"
      type: Available
    - lastTransitionTime: "2026-12-26T10:04:23Z"
      message: ""
      observedGeneration: 1
      reason: AsExpected
      status: "False"
      type: Progressing
    - lastTransitionTime: "2026-12-26T10:04:22Z"
      message: ""
      observedGeneration: 1
      reason: AsExpected
      status: "False"
      type: Degraded
    members: 3
    observedGeneration: 1
    rackCount: 2
    racks:
      a:
        availableMembers: 2
        members: 2
        readyMembers: 2
        stale: false
        updatedMembers: 2
        version: 6.2.2
      b:
        availableMembers: 1
        members: 1
        readyMembers: 1
        stale: false
        updatedMembers: 1
        version: 6.2.2
    readyMembers: 3
- apiVersion: scylla.scylladb.com/v1alpha1
  kind: ScyllaDBDatacenter
  metadata:
    annotations:
      internal.scylla-operator.scylladb.com/scylladb-manager-cluster-name-override: test-0001/c
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"scylla.scylladb.com/v1","kind":"ScyllaCluster","metadata":{"annotations":{},"name":"c","namespace":"test-0001"},"spec":{"agentVersion":"3.4.0","datacenter":{"name":"dc","racks":[{"members":2,"name":"a","resources":{"limits":{"cpu":"2","memory":"8Gi"},"requests":{"cpu":"2","memory":"8Gi"}},"storage":{"capacity":"100Gi"}},{"members":1,"name":"b","resources":{"limits":{"cpu":"2","memory":"8Gi"},"requests":{"cpu":"2","memory":"8Gi"}},"storage":{"capacity":"100Gi"}}]},"externalSeeds":["10.0.0.1"],"version":"6.2.2"}}
      scylla-operator.scylladb.com/managed-hash: grBVxc6UPyPExdf8NORRb8KWr0oigrpdjUqNcBZKEcy4swIhnh0JyudaQa2PYHcjrPWOoORJUEMRVWPXEgr8XQ==
    creationTimestamp: "2026-12-26T10:04:22Z"
    generation: 1
    labels:
      app: scylla
      app.kubernetes.io/managed-by: scylla-operator
      app.kubernetes.io/name: scylla
      scylla-operator.scylladb.com/register-with-global-scylladb-manager: "true"
      scylla/cluster: c
    name: c
    namespace: test-0001
    ownerReferences:
    - apiVersion: scylla.scylladb.com/v1
      blockOwnerDeletion: true
      controller: true
      kind: ScyllaCluster
      name: c
      uid: 7a35a138-510d-46df-afbd-0cc5790036d8
    resourceVersion: "357"
    uid: a4d99e9b-3936-41b1-b73c-7b1de983cfc5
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
    - name: b
      nodes: 1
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
    availableNodes: 3
    conditions:
    - lastTransitionTime: "2026-12-26T10:04:22Z"
      message: ""
      observedGeneration: 1
      reason: AsExpected
      status: "False"
      type: ServiceAccountControllerProgressing
    - lastTransitionTime: "2026-12-26T10:04:22Z"
      message: ""
      observedGeneration: 1
      reason: AsExpected
      status: "False"
      type: ServiceAccountControllerDegraded
    - lastTransitionTime: "2026-12-26T10:04:22Z"
      message: ""
      observedGeneration: 1
      reason: AsExpected
      status: "False"
      type: ConfigControllerProgressing
    - lastTransitionTime: "2026-12-26T10:04:22Z"
      message: ""
      observedGeneration: 1
      reason: AsExpected
      status: "False"
      type: ConfigControllerDegraded
    - lastTransitionTime: "2026-12-26T10:04:23Z"
      message: ""
      observedGeneration: 1
      reason: AsExpected
      status: "False"
      type: StatefulSetControllerProgressing
    - lastTransitionTime: "2026-12-26T10:04:22Z"
      message: ""
      observedGeneration: 1
      reason: AsExpected
      status: "False"
      type: StatefulSetControllerDegraded
    - lastTransitionTime: "2026-12-26T10:04:22Z"
      message: ""
      observedGeneration: 1
      reason: AsExpected
      status: "False"
      type: ServiceControllerProgressing
    - lastTransitionTime: "2026-12-26T10:04:22Z"
      message: ""
      observedGeneration: 1
      reason: AsExpected
      status: "False"
      type: ServiceControllerDegraded
    - lastTransitionTime: "2026-12-26T10:04:22Z"
      message: ""
      observedGeneration: 1
      reason: AsExpected
      status: "False"
      type: PDBControllerProgressing
    - lastTransitionTime: "2026-12-26T10:04:22Z"
      message: ""
      observedGeneration: 1
      reason: AsExpected
      status: "False"
      type: PDBControllerDegraded
    - lastTransitionTime: "2026-12-26T10:04:23Z"
      message: ""
      observedGeneration: 1
      reason: AsExpected
      status: "False"
      type: JobControllerProgressing
    - lastTransitionTime: "2026-12-26T10:04:22Z"
      message: ""
      observedGeneration: 1
      reason: AsExpected
      status: "False"
      type: JobControllerDegraded
    - lastTransitionTime: "2026-12-26T10:04:23Z"
      message: ""
      observedGeneration: 1
      reason: AsExpected
      status: "True"
      type: StatefulSetControllerAvailable
    - lastTransitionTime: "2026-12-26T10:04:23Z"
      message: ""
      observedGeneration: 1
      reason: AsExpected
      status: "True"
      type: Available
    - lastTransitionTime: "2026-12-26T10:04:23Z"
      message: ""
      observedGeneration: 1
      reason: AsExpected
      status: "False"
      type: Progressing
    - lastTransitionTime: "2026-12-26T10:04:22Z"
      message: ""
      observedGeneration: 1
      reason: AsExpected
      status: "False"
      type: Degraded
    nodes: 3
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
    - availableNodes: 1
      currentNodes: 1
      currentVersion: 6.2.2
      name: b
      nodes: 1
      readyNodes: 1
      stale: false
      updatedNodes: 1
      updatedVersion: 6.2.2
    readyNodes: 3
- apiVersion: apps/v1
  kind: StatefulSet
  metadata:
    annotations:
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"scylla.scylladb.com/v1","kind":"ScyllaCluster","metadata":{"annotations":{},"name":"c","namespace":"test-0001"},"spec":{"agentVersion":"3.4.0","datacenter":{"name":"dc","racks":[{"members":2,"name":"a","resources":{"limits":{"cpu":"2","memory":"8Gi"},"requests":{"cpu":"2","memory":"8Gi"}},"storage":{"capacity":"100Gi"}},{"members":1,"name":"b","resources":{"limits":{"cpu":"2","memory":"8Gi"},"requests":{"cpu":"2","memory":"8Gi"}},"storage":{"capacity":"100Gi"}}]},"externalSeeds":["10.0.0.1"],"version":"6.2.2"}}
      scylla-operator.scylladb.com/managed-hash: Kb7zdkNVzyBgcWA6oejGLr16YFg60Fg+AvS5rpu1NSIrcxlwDDTT8CAKK1KdYm4CzDcNQdYRl7eIhumKSDIwIw==
    creationTimestamp: "2026-12-26T10:04:22Z"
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
    namespace: test-0001
    ownerReferences:
    - apiVersion: scylla.scylladb.com/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: ScyllaDBDatacenter
      name: c
      uid: a4d99e9b-3936-41b1-b73c-7b1de983cfc5
    resourceVersion: "316"
    uid: 1df8342b-b3eb-430e-bb6b-130075d4cfe4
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
            {"apiVersion":"scylla.scylladb.com/v1","kind":"ScyllaCluster","metadata":{"annotations":{},"name":"c","namespace":"test-0001"},"spec":{"agentVersion":"3.4.0","datacenter":{"name":"dc","racks":[{"members":2,"name":"a","resources":{"limits":{"cpu":"2","memory":"8Gi"},"requests":{"cpu":"2","memory":"8Gi"}},"storage":{"capacity":"100Gi"}},{"members":1,"name":"b","resources":{"limits":{"cpu":"2","memory":"8Gi"},"requests":{"cpu":"2","memory":"8Gi"}},"storage":{"capacity":"100Gi"}}]},"externalSeeds":["10.0.0.1"],"version":"6.2.2"}}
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
            {"apiVersion":"scylla.scylladb.com/v1","kind":"ScyllaCluster","metadata":{"annotations":{},"name":"c","namespace":"test-0001"},"spec":{"agentVersion":"3.4.0","datacenter":{"name":"dc","racks":[{"members":2,"name":"a","resources":{"limits":{"cpu":"2","memory":"8Gi"},"requests":{"cpu":"2","memory":"8Gi"}},"storage":{"capacity":"100Gi"}},{"members":1,"name":"b","resources":{"limits":{"cpu":"2","memory":"8Gi"},"requests":{"cpu":"2","memory":"8Gi"}},"storage":{"capacity":"100Gi"}}]},"externalSeeds":["10.0.0.1"],"version":"6.2.2"}}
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
    currentRevision: c-dc-a-668f99d68
    observedGeneration: 1
    readyReplicas: 2
    replicas: 2
    updateRevision: c-dc-a-668f99d68
    updatedReplicas: 2
- apiVersion: apps/v1
  kind: StatefulSet
  metadata:
    annotations:
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"scylla.scylladb.com/v1","kind":"ScyllaCluster","metadata":{"annotations":{},"name":"c","namespace":"test-0001"},"spec":{"agentVersion":"3.4.0","datacenter":{"name":"dc","racks":[{"members":2,"name":"a","resources":{"limits":{"cpu":"2","memory":"8Gi"},"requests":{"cpu":"2","memory":"8Gi"}},"storage":{"capacity":"100Gi"}},{"members":1,"name":"b","resources":{"limits":{"cpu":"2","memory":"8Gi"},"requests":{"cpu":"2","memory":"8Gi"}},"storage":{"capacity":"100Gi"}}]},"externalSeeds":["10.0.0.1"],"version":"6.2.2"}}
      scylla-operator.scylladb.com/managed-hash: RShelL3K+0jJqI2+5njXv+Zb93SA21Zx15Y5uoW28eQNYm/58w66YQW011C8PkvDvf9VqgplL1tgBf9llwFVbg==
    creationTimestamp: "2026-12-26T10:04:22Z"
    generation: 1
    labels:
      app: scylla
      app.kubernetes.io/managed-by: scylla-operator
      app.kubernetes.io/name: scylla
      scylla-operator.scylladb.com/pod-type: scylladb-node
      scylla/cluster: c
      scylla/datacenter: dc
      scylla/rack: b
      scylla/rack-ordinal: "1"
      scylla/scylla-version: 6.2.2
    name: c-dc-b
    namespace: test-0001
    ownerReferences:
    - apiVersion: scylla.scylladb.com/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: ScyllaDBDatacenter
      name: c
      uid: a4d99e9b-3936-41b1-b73c-7b1de983cfc5
    resourceVersion: "345"
    uid: 6232b01a-093d-42e0-bc4f-a6084099e7aa
  spec:
    minReadySeconds: 5
    persistentVolumeClaimRetentionPolicy:
      whenDeleted: Retain
      whenScaled: Retain
    podManagementPolicy: OrderedReady
    replicas: 1
    revisionHistoryLimit: 10
    selector:
      matchLabels:
        app: scylla
        app.kubernetes.io/managed-by: scylla-operator
        app.kubernetes.io/name: scylla
        scylla/cluster: c
        scylla/datacenter: dc
        scylla/rack: b
    serviceName: c-client
    template:
      metadata:
        annotations:
          kubectl.kubernetes.io/last-applied-configuration: |
            {"apiVersion":"scylla.scylladb.com/v1","kind":"ScyllaCluster","metadata":{"annotations":{},"name":"c","namespace":"test-0001"},"spec":{"agentVersion":"3.4.0","datacenter":{"name":"dc","racks":[{"members":2,"name":"a","resources":{"limits":{"cpu":"2","memory":"8Gi"},"requests":{"cpu":"2","memory":"8Gi"}},"storage":{"capacity":"100Gi"}},{"members":1,"name":"b","resources":{"limits":{"cpu":"2","memory":"8Gi"},"requests":{"cpu":"2","memory":"8Gi"}},"storage":{"capacity":"100Gi"}}]},"externalSeeds":["10.0.0.1"],"version":"6.2.2"}}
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
          scylla/rack: b
          scylla/rack-ordinal: "1"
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
            {"apiVersion":"scylla.scylladb.com/v1","kind":"ScyllaCluster","metadata":{"annotations":{},"name":"c","namespace":"test-0001"},"spec":{"agentVersion":"3.4.0","datacenter":{"name":"dc","racks":[{"members":2,"name":"a","resources":{"limits":{"cpu":"2","memory":"8Gi"},"requests":{"cpu":"2","memory":"8Gi"}},"storage":{"capacity":"100Gi"}},{"members":1,"name":"b","resources":{"limits":{"cpu":"2","memory":"8Gi"},"requests":{"cpu":"2","memory":"8Gi"}},"storage":{"capacity":"100Gi"}}]},"externalSeeds":["10.0.0.1"],"version":"6.2.2"}}
        labels:
          app: scylla
          app.kubernetes.io/managed-by: scylla-operator
          app.kubernetes.io/name: scylla
          scylla/cluster: c
          scylla/datacenter: dc
          scylla/rack: b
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
    availableReplicas: 1
    collisionCount: 0
    currentReplicas: 1
    currentRevision: c-dc-b-744548bdfd
    observedGeneration: 1
    readyReplicas: 1
    replicas: 1
    updateRevision: c-dc-b-744548bdfd
    updatedReplicas: 1
- apiVersion: v1
  kind: Pod
  metadata:
    annotations:
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"scylla.scylladb.com/v1","kind":"ScyllaCluster","metadata":{"annotations":{},"name":"c","namespace":"test-0001"},"spec":{"agentVersion":"3.4.0","datacenter":{"name":"dc","racks":[{"members":2,"name":"a","resources":{"limits":{"cpu":"2","memory":"8Gi"},"requests":{"cpu":"2","memory":"8Gi"}},"storage":{"capacity":"100Gi"}},{"members":1,"name":"b","resources":{"limits":{"cpu":"2","memory":"8Gi"},"requests":{"cpu":"2","memory":"8Gi"}},"storage":{"capacity":"100Gi"}}]},"externalSeeds":["10.0.0.1"],"version":"6.2.2"}}
      prometheus.io/port: "9180"
      prometheus.io/scrape: "true"
      scylla-operator.scylladb.com/inputs-hash: S/1WfpSwxeobu5xqzpz/PX0hXW7jOo/rRhq9UoHaoI/CEx64gCXQWL7441yQ1aomClRFWFo+Pj4ap0jaK2M3kg==
    creationTimestamp: "2026-12-26T10:04:22Z"
    generateName: c-dc-a-
    generation: 1
    labels:
      app: scylla
      app.kubernetes.io/managed-by: scylla-operator
      app.kubernetes.io/name: scylla
      apps.kubernetes.io/pod-index: "0"
      controller-revision-hash: c-dc-a-668f99d68
      scylla-operator.scylladb.com/pod-type: scylladb-node
      scylla/cluster: c
      scylla/datacenter: dc
      scylla/rack: a
      scylla/rack-ordinal: "0"
      scylla/scylla-version: 6.2.2
      statefulset.kubernetes.io/pod-name: c-dc-a-0
    name: c-dc-a-0
    namespace: test-0001
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: StatefulSet
      name: c-dc-a
      uid: 1df8342b-b3eb-430e-bb6b-130075d4cfe4
    resourceVersion: "277"
    uid: 56c44c0e-c4f2-4aab-94f3-aacbe1ce9b5d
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
        name: kube-api-access-9hkzx
        readOnly: true
    - image: docker.io/scylladb/scylla-operator:1.21.1
      imagePullPolicy: IfNotPresent
      name: scylladb-api-status-probe
      resources: {}
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
      volumeMounts:
      - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
        name: kube-api-access-9hkzx
        readOnly: true
    - image: docker.io/scylladb/scylla-operator:1.21.1
      imagePullPolicy: IfNotPresent
      name: scylladb-ignition
      resources: {}
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
      volumeMounts:
      - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
        name: kube-api-access-9hkzx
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
        name: kube-api-access-9hkzx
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
        name: kube-api-access-9hkzx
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
    - name: kube-api-access-9hkzx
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
      lastTransitionTime: "2026-12-26T10:04:17Z"
      status: "True"
      type: ContainersReady
    - lastProbeTime: null
      lastTransitionTime: "2026-12-26T10:04:17Z"
      status: "True"
      type: Ready
    containerStatuses:
    - containerID: testbed://56c44c0e-c4f2-4aab-94f3-aacbe1ce9b5d-scylla
      image: docker.io/scylladb/scylla:6.2.2
      imageID: ""
      lastState: {}
      name: scylla
      ready: true
      restartCount: 0
      started: true
      state:
        running:
          startedAt: "2026-12-26T10:04:17Z"
    - containerID: testbed://56c44c0e-c4f2-4aab-94f3-aacbe1ce9b5d-scylladb-api-status-probe
      image: docker.io/scylladb/scylla-operator:1.21.1
      imageID: ""
      lastState: {}
      name: scylladb-api-status-probe
      ready: true
      restartCount: 0
      started: true
      state:
        running:
          startedAt: "2026-12-26T10:04:17Z"
    - containerID: testbed://56c44c0e-c4f2-4aab-94f3-aacbe1ce9b5d-scylladb-ignition
      image: docker.io/scylladb/scylla-operator:1.21.1
      imageID: ""
      lastState: {}
      name: scylladb-ignition
      ready: true
      restartCount: 0
      started: true
      state:
        running:
          startedAt: "2026-12-26T10:04:17Z"
    - containerID: testbed://56c44c0e-c4f2-4aab-94f3-aacbe1ce9b5d-scylla-manager-agent
      image: docker.io/scylladb/scylla-manager-agent:3.4.0
      imageID: ""
      lastState: {}
      name: scylla-manager-agent
      ready: true
      restartCount: 0
      started: true
      state:
        running:
          startedAt: "2026-12-26T10:04:17Z"
    phase: Running
    podIP: 10.244.0.3
    podIPs:
    - ip: 10.244.0.3
    qosClass: Burstable
- apiVersion: v1
  kind: Pod
  metadata:
    annotations:
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"scylla.scylladb.com/v1","kind":"ScyllaCluster","metadata":{"annotations":{},"name":"c","namespace":"test-0001"},"spec":{"agentVersion":"3.4.0","datacenter":{"name":"dc","racks":[{"members":2,"name":"a","resources":{"limits":{"cpu":"2","memory":"8Gi"},"requests":{"cpu":"2","memory":"8Gi"}},"storage":{"capacity":"100Gi"}},{"members":1,"name":"b","resources":{"limits":{"cpu":"2","memory":"8Gi"},"requests":{"cpu":"2","memory":"8Gi"}},"storage":{"capacity":"100Gi"}}]},"externalSeeds":["10.0.0.1"],"version":"6.2.2"}}
      prometheus.io/port: "9180"
      prometheus.io/scrape: "true"
      scylla-operator.scylladb.com/inputs-hash: S/1WfpSwxeobu5xqzpz/PX0hXW7jOo/rRhq9UoHaoI/CEx64gCXQWL7441yQ1aomClRFWFo+Pj4ap0jaK2M3kg==
    creationTimestamp: "2026-12-26T10:04:22Z"
    generateName: c-dc-a-
    generation: 1
    labels:
      app: scylla
      app.kubernetes.io/managed-by: scylla-operator
      app.kubernetes.io/name: scylla
      apps.kubernetes.io/pod-index: "1"
      controller-revision-hash: c-dc-a-668f99d68
      scylla-operator.scylladb.com/pod-type: scylladb-node
      scylla/cluster: c
      scylla/datacenter: dc
      scylla/rack: a
      scylla/rack-ordinal: "0"
      scylla/scylla-version: 6.2.2
      statefulset.kubernetes.io/pod-name: c-dc-a-1
    name: c-dc-a-1
    namespace: test-0001
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: StatefulSet
      name: c-dc-a
      uid: 1df8342b-b3eb-430e-bb6b-130075d4cfe4
    resourceVersion: "310"
    uid: 463af39a-cce3-4c84-a11a-e39afe2b14ab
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
        name: kube-api-access-958hm
        readOnly: true
    - image: docker.io/scylladb/scylla-operator:1.21.1
      imagePullPolicy: IfNotPresent
      name: scylladb-api-status-probe
      resources: {}
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
      volumeMounts:
      - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
        name: kube-api-access-958hm
        readOnly: true
    - image: docker.io/scylladb/scylla-operator:1.21.1
      imagePullPolicy: IfNotPresent
      name: scylladb-ignition
      resources: {}
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
      volumeMounts:
      - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
        name: kube-api-access-958hm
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
        name: kube-api-access-958hm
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
        name: kube-api-access-958hm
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
    - name: kube-api-access-958hm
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
      lastTransitionTime: "2026-12-26T10:04:17Z"
      status: "True"
      type: ContainersReady
    - lastProbeTime: null
      lastTransitionTime: "2026-12-26T10:04:17Z"
      status: "True"
      type: Ready
    containerStatuses:
    - containerID: testbed://463af39a-cce3-4c84-a11a-e39afe2b14ab-scylla
      image: docker.io/scylladb/scylla:6.2.2
      imageID: ""
      lastState: {}
      name: scylla
      ready: true
      restartCount: 0
      started: true
      state:
        running:
          startedAt: "2026-12-26T10:04:17Z"
    - containerID: testbed://463af39a-cce3-4c84-a11a-e39afe2b14ab-scylladb-api-status-probe
      image: docker.io/scylladb/scylla-operator:1.21.1
      imageID: ""
      lastState: {}
      name: scylladb-api-status-probe
      ready: true
      restartCount: 0
      started: true
      state:
        running:
          startedAt: "2026-12-26T10:04:17Z"
    - containerID: testbed://463af39a-cce3-4c84-a11a-e39afe2b14ab-scylladb-ignition
      image: docker.io/scylladb/scylla-operator:1.21.1
      imageID: ""
      lastState: {}
      name: scylladb-ignition
      ready: true
      restartCount: 0
      started: true
      state:
        running:
          startedAt: "2026-12-26T10:04:17Z"
    - containerID: testbed://463af39a-cce3-4c84-a11a-e39afe2b14ab-scylla-manager-agent
      image: docker.io/scylladb/scylla-manager-agent:3.4.0
      imageID: ""
      lastState: {}
      name: scylla-manager-agent
      ready: true
      restartCount: 0
      started: true
      state:
        running:
          startedAt: "2026-12-26T10:04:17Z"
    phase: Running
    podIP: 10.244.0.5
    podIPs:
    - ip: 10.244.0.5
    qosClass: Burstable
- apiVersion: v1
  kind: Pod
  metadata:
    annotations:
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"scylla.scylladb.com/v1","kind":"ScyllaCluster","metadata":{"annotations":{},"name":"c","namespace":"test-0001"},"spec":{"agentVersion":"3.4.0","datacenter":{"name":"dc","racks":[{"members":2,"name":"a","resources":{"limits":{"cpu":"2","memory":"8Gi"},"requests":{"cpu":"2","memory":"8Gi"}},"storage":{"capacity":"100Gi"}},{"members":1,"name":"b","resources":{"limits":{"cpu":"2","memory":"8Gi"},"requests":{"cpu":"2","memory":"8Gi"}},"storage":{"capacity":"100Gi"}}]},"externalSeeds":["10.0.0.1"],"version":"6.2.2"}}
      prometheus.io/port: "9180"
      prometheus.io/scrape: "true"
      scylla-operator.scylladb.com/inputs-hash: S/1WfpSwxeobu5xqzpz/PX0hXW7jOo/rRhq9UoHaoI/CEx64gCXQWL7441yQ1aomClRFWFo+Pj4ap0jaK2M3kg==
    creationTimestamp: "2026-12-26T10:04:22Z"
    generateName: c-dc-b-
    generation: 1
    labels:
      app: scylla
      app.kubernetes.io/managed-by: scylla-operator
      app.kubernetes.io/name: scylla
      apps.kubernetes.io/pod-index: "0"
      controller-revision-hash: c-dc-b-744548bdfd
      scylla-operator.scylladb.com/pod-type: scylladb-node
      scylla/cluster: c
      scylla/datacenter: dc
      scylla/rack: b
      scylla/rack-ordinal: "1"
      scylla/scylla-version: 6.2.2
      statefulset.kubernetes.io/pod-name: c-dc-b-0
    name: c-dc-b-0
    namespace: test-0001
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: StatefulSet
      name: c-dc-b
      uid: 6232b01a-093d-42e0-bc4f-a6084099e7aa
    resourceVersion: "335"
    uid: 9c9e6cdc-7ad1-4f24-9a79-43a91b276a5c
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
        name: kube-api-access-tbcbj
        readOnly: true
    - image: docker.io/scylladb/scylla-operator:1.21.1
      imagePullPolicy: IfNotPresent
      name: scylladb-api-status-probe
      resources: {}
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
      volumeMounts:
      - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
        name: kube-api-access-tbcbj
        readOnly: true
    - image: docker.io/scylladb/scylla-operator:1.21.1
      imagePullPolicy: IfNotPresent
      name: scylladb-ignition
      resources: {}
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
      volumeMounts:
      - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
        name: kube-api-access-tbcbj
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
        name: kube-api-access-tbcbj
        readOnly: true
    dnsPolicy: ClusterFirstWithHostNet
    enableServiceLinks: true
    hostname: c-dc-b-0
    initContainers:
    - image: docker.io/scylladb/scylla-operator:1.21.1
      imagePullPolicy: IfNotPresent
      name: sidecar-injection
      resources: {}
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
      volumeMounts:
      - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
        name: kube-api-access-tbcbj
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
        claimName: data-c-dc-b-0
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
    - name: kube-api-access-tbcbj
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
      lastTransitionTime: "2026-12-26T10:04:17Z"
      status: "True"
      type: ContainersReady
    - lastProbeTime: null
      lastTransitionTime: "2026-12-26T10:04:17Z"
      status: "True"
      type: Ready
    containerStatuses:
    - containerID: testbed://9c9e6cdc-7ad1-4f24-9a79-43a91b276a5c-scylla
      image: docker.io/scylladb/scylla:6.2.2
      imageID: ""
      lastState: {}
      name: scylla
      ready: true
      restartCount: 0
      started: true
      state:
        running:
          startedAt: "2026-12-26T10:04:17Z"
    - containerID: testbed://9c9e6cdc-7ad1-4f24-9a79-43a91b276a5c-scylladb-api-status-probe
      image: docker.io/scylladb/scylla-operator:1.21.1
      imageID: ""
      lastState: {}
      name: scylladb-api-status-probe
      ready: true
      restartCount: 0
      started: true
      state:
        running:
          startedAt: "2026-12-26T10:04:17Z"
    - containerID: testbed://9c9e6cdc-7ad1-4f24-9a79-43a91b276a5c-scylladb-ignition
      image: docker.io/scylladb/scylla-operator:1.21.1
      imageID: ""
      lastState: {}
      name: scylladb-ignition
      ready: true
      restartCount: 0
      started: true
      state:
        running:
          startedAt: "2026-12-26T10:04:17Z"
    - containerID: testbed://9c9e6cdc-7ad1-4f24-9a79-43a91b276a5c-scylla-manager-agent
      image: docker.io/scylladb/scylla-manager-agent:3.4.0
      imageID: ""
      lastState: {}
      name: scylla-manager-agent
      ready: true
      restartCount: 0
      started: true
      state:
        running:
          startedAt: "2026-12-26T10:04:17Z"
    phase: Running
    podIP: 10.244.0.6
    podIPs:
    - ip: 10.244.0.6
    qosClass: Burstable
- apiVersion: v1
  kind: Service
  metadata:
    annotations:
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"scylla.scylladb.com/v1","kind":"ScyllaCluster","metadata":{"annotations":{},"name":"c","namespace":"test-0001"},"spec":{"agentVersion":"3.4.0","datacenter":{"name":"dc","racks":[{"members":2,"name":"a","resources":{"limits":{"cpu":"2","memory":"8Gi"},"requests":{"cpu":"2","memory":"8Gi"}},"storage":{"capacity":"100Gi"}},{"members":1,"name":"b","resources":{"limits":{"cpu":"2","memory":"8Gi"},"requests":{"cpu":"2","memory":"8Gi"}},"storage":{"capacity":"100Gi"}}]},"externalSeeds":["10.0.0.1"],"version":"6.2.2"}}
      scylla-operator.scylladb.com/managed-hash: z/BYFeYha/uQqW0qo2nNV9nqzpkXR9uy82rs+kKanIMcHST9TCZJNjmTGwMM5JeUvvAbKFbg8GAa7OMJ/3Znyw==
    creationTimestamp: "2026-12-26T10:04:22Z"
    labels:
      app: scylla
      app.kubernetes.io/managed-by: scylla-operator
      app.kubernetes.io/name: scylla
      scylla-operator.scylladb.com/scylla-service-type: identity
      scylla/cluster: c
    name: c-client
    namespace: test-0001
    ownerReferences:
    - apiVersion: scylla.scylladb.com/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: ScyllaDBDatacenter
      name: c
      uid: a4d99e9b-3936-41b1-b73c-7b1de983cfc5
    resourceVersion: "255"
    uid: 0a078912-7206-4372-abb4-719300860a30
  spec:
    clusterIP: 10.96.158.35
    clusterIPs:
    - 10.96.158.35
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
      internal.scylla-operator.scylladb.com/current-token-ring-hash: ring-0
      internal.scylla-operator.scylladb.com/host-id: a9dfa0e3-1000-4a95-ae6d-5f02a4b972f8
      internal.scylla-operator.scylladb.com/last-cleaned-up-token-ring-hash: ring-0
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"scylla.scylladb.com/v1","kind":"ScyllaCluster","metadata":{"annotations":{},"name":"c","namespace":"test-0001"},"spec":{"agentVersion":"3.4.0","datacenter":{"name":"dc","racks":[{"members":2,"name":"a","resources":{"limits":{"cpu":"2","memory":"8Gi"},"requests":{"cpu":"2","memory":"8Gi"}},"storage":{"capacity":"100Gi"}},{"members":1,"name":"b","resources":{"limits":{"cpu":"2","memory":"8Gi"},"requests":{"cpu":"2","memory":"8Gi"}},"storage":{"capacity":"100Gi"}}]},"externalSeeds":["10.0.0.1"],"version":"6.2.2"}}
      scylla-operator.scylladb.com/managed-hash: 1ywlmyn5/UmKSmrX4c2m88WrDADh5p3NyiCb09mURWMOvEMZQ7gEXRdiAG+LyWnt5fAWTcAidEL8mHintBRHxA==
    creationTimestamp: "2026-12-26T10:04:22Z"
    labels:
      app: scylla
      app.kubernetes.io/managed-by: scylla-operator
      app.kubernetes.io/name: scylla
      scylla-operator.scylladb.com/scylla-service-type: member
      scylla/cluster: c
      scylla/datacenter: dc
      scylla/rack: a
    name: c-dc-a-0
    namespace: test-0001
    ownerReferences:
    - apiVersion: scylla.scylladb.com/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: ScyllaDBDatacenter
      name: c
      uid: a4d99e9b-3936-41b1-b73c-7b1de983cfc5
    resourceVersion: "271"
    uid: a9dfa0e3-1000-4a95-ae6d-5f02a4b972f8
  spec:
    clusterIP: 10.96.204.138
    clusterIPs:
    - 10.96.204.138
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
      internal.scylla-operator.scylladb.com/current-token-ring-hash: ring-0
      internal.scylla-operator.scylladb.com/host-id: fdd215ce-1e23-4aaa-b455-158c6f911540
      internal.scylla-operator.scylladb.com/last-cleaned-up-token-ring-hash: ring-0
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"scylla.scylladb.com/v1","kind":"ScyllaCluster","metadata":{"annotations":{},"name":"c","namespace":"test-0001"},"spec":{"agentVersion":"3.4.0","datacenter":{"name":"dc","racks":[{"members":2,"name":"a","resources":{"limits":{"cpu":"2","memory":"8Gi"},"requests":{"cpu":"2","memory":"8Gi"}},"storage":{"capacity":"100Gi"}},{"members":1,"name":"b","resources":{"limits":{"cpu":"2","memory":"8Gi"},"requests":{"cpu":"2","memory":"8Gi"}},"storage":{"capacity":"100Gi"}}]},"externalSeeds":["10.0.0.1"],"version":"6.2.2"}}
      scylla-operator.scylladb.com/managed-hash: CFbDubJulLKz9U0UkVu/sjwDj7aPZOfzP9jRP1I+fP9dTLSF2rKDxUedlblOI8WXKTpK5RcI6QQOy5f8UVnqkA==
    creationTimestamp: "2026-12-26T10:04:22Z"
    labels:
      app: scylla
      app.kubernetes.io/managed-by: scylla-operator
      app.kubernetes.io/name: scylla
      scylla-operator.scylladb.com/scylla-service-type: member
      scylla/cluster: c
      scylla/datacenter: dc
      scylla/rack: a
    name: c-dc-a-1
    namespace: test-0001
    ownerReferences:
    - apiVersion: scylla.scylladb.com/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: ScyllaDBDatacenter
      name: c
      uid: a4d99e9b-3936-41b1-b73c-7b1de983cfc5
    resourceVersion: "281"
    uid: fdd215ce-1e23-4aaa-b455-158c6f911540
  spec:
    clusterIP: 10.96.223.126
    clusterIPs:
    - 10.96.223.126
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
- apiVersion: v1
  kind: Service
  metadata:
    annotations:
      internal.scylla-operator.scylladb.com/current-token-ring-hash: ring-0
      internal.scylla-operator.scylladb.com/host-id: fa109f17-cced-45ff-8687-c3dc5cf7f0ba
      internal.scylla-operator.scylladb.com/last-cleaned-up-token-ring-hash: ring-0
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"scylla.scylladb.com/v1","kind":"ScyllaCluster","metadata":{"annotations":{},"name":"c","namespace":"test-0001"},"spec":{"agentVersion":"3.4.0","datacenter":{"name":"dc","racks":[{"members":2,"name":"a","resources":{"limits":{"cpu":"2","memory":"8Gi"},"requests":{"cpu":"2","memory":"8Gi"}},"storage":{"capacity":"100Gi"}},{"members":1,"name":"b","resources":{"limits":{"cpu":"2","memory":"8Gi"},"requests":{"cpu":"2","memory":"8Gi"}},"storage":{"capacity":"100Gi"}}]},"externalSeeds":["10.0.0.1"],"version":"6.2.2"}}
      scylla-operator.scylladb.com/managed-hash: QootVcQ6073KYwH8axwTfseTcJTlkM3jL8GbBLLC9ENNbcyL6kELA28j/MYSFZivMj78eFYEjyImiLtyj0Em6A==
    creationTimestamp: "2026-12-26T10:04:22Z"
    labels:
      app: scylla
      app.kubernetes.io/managed-by: scylla-operator
      app.kubernetes.io/name: scylla
      scylla-operator.scylladb.com/scylla-service-type: member
      scylla/cluster: c
      scylla/datacenter: dc
      scylla/rack: b
    name: c-dc-b-0
    namespace: test-0001
    ownerReferences:
    - apiVersion: scylla.scylladb.com/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: ScyllaDBDatacenter
      name: c
      uid: a4d99e9b-3936-41b1-b73c-7b1de983cfc5
    resourceVersion: "284"
    uid: fa109f17-cced-45ff-8687-c3dc5cf7f0ba
  spec:
    clusterIP: 10.96.246.79
    clusterIPs:
    - 10.96.246.79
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
      statefulset.kubernetes.io/pod-name: c-dc-b-0
    sessionAffinity: None
    type: ClusterIP
  status:
    loadBalancer: {}
- apiVersion: policy/v1
  kind: PodDisruptionBudget
  metadata:
    annotations:
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"scylla.scylladb.com/v1","kind":"ScyllaCluster","metadata":{"annotations":{},"name":"c","namespace":"test-0001"},"spec":{"agentVersion":"3.4.0","datacenter":{"name":"dc","racks":[{"members":2,"name":"a","resources":{"limits":{"cpu":"2","memory":"8Gi"},"requests":{"cpu":"2","memory":"8Gi"}},"storage":{"capacity":"100Gi"}},{"members":1,"name":"b","resources":{"limits":{"cpu":"2","memory":"8Gi"},"requests":{"cpu":"2","memory":"8Gi"}},"storage":{"capacity":"100Gi"}}]},"externalSeeds":["10.0.0.1"],"version":"6.2.2"}}
      scylla-operator.scylladb.com/managed-hash: ZemnqL6JoJ84qrBvkT7SDpp//5U9UkWh3tA7f4d9jhTaKveK3qJx1OMYHeICbLvmsX0bNIFa/hOem4GKWKsGTg==
    creationTimestamp: "2026-12-26T10:04:22Z"
    generation: 1
    labels:
      app: scylla
      app.kubernetes.io/managed-by: scylla-operator
      app.kubernetes.io/name: scylla
      scylla/cluster: c
    name: c
    namespace: test-0001
    ownerReferences:
    - apiVersion: scylla.scylladb.com/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: ScyllaDBDatacenter
      name: c
      uid: a4d99e9b-3936-41b1-b73c-7b1de983cfc5
    resourceVersion: "343"
    uid: c9d131e1-88ca-43da-ab60-a06d15e6c58e
  spec:
    maxUnavailable: 1
    selector:
      matchExpressions:
      - key: batch.kubernetes.io/job-name
        operator: DoesNotExist
      matchLabels:
        app: scylla
        app.kubernetes.io/managed-by: scylla-operator
        app.kubernetes.io/name: scylla
        scylla/cluster: c
  status:
    conditions:
    - lastTransitionTime: "2026-12-26T10:04:23Z"
      message: ""
      observedGeneration: 1
      reason: SufficientPods
      status: "True"
      type: DisruptionAllowed
    currentHealthy: 3
    desiredHealthy: 2
    disruptionsAllowed: 1
    expectedPods: 3
    observedGeneration: 1
- apiVersion: v1
  kind: PersistentVolumeClaim
  metadata:
    annotations:
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"scylla.scylladb.com/v1","kind":"ScyllaCluster","metadata":{"annotations":{},"name":"c","namespace":"test-0001"},"spec":{"agentVersion":"3.4.0","datacenter":{"name":"dc","racks":[{"members":2,"name":"a","resources":{"limits":{"cpu":"2","memory":"8Gi"},"requests":{"cpu":"2","memory":"8Gi"}},"storage":{"capacity":"100Gi"}},{"members":1,"name":"b","resources":{"limits":{"cpu":"2","memory":"8Gi"},"requests":{"cpu":"2","memory":"8Gi"}},"storage":{"capacity":"100Gi"}}]},"externalSeeds":["10.0.0.1"],"version":"6.2.2"}}
    creationTimestamp: "2026-12-26T10:04:22Z"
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
    namespace: test-0001
    resourceVersion: "258"
    uid: 1d3ba4b6-2b16-44e9-8ead-681fb1c08f3d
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
        {"apiVersion":"scylla.scylladb.com/v1","kind":"ScyllaCluster","metadata":{"annotations":{},"name":"c","namespace":"test-0001"},"spec":{"agentVersion":"3.4.0","datacenter":{"name":"dc","racks":[{"members":2,"name":"a","resources":{"limits":{"cpu":"2","memory":"8Gi"},"requests":{"cpu":"2","memory":"8Gi"}},"storage":{"capacity":"100Gi"}},{"members":1,"name":"b","resources":{"limits":{"cpu":"2","memory":"8Gi"},"requests":{"cpu":"2","memory":"8Gi"}},"storage":{"capacity":"100Gi"}}]},"externalSeeds":["10.0.0.1"],"version":"6.2.2"}}
    creationTimestamp: "2026-12-26T10:04:22Z"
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
    namespace: test-0001
    resourceVersion: "295"
    uid: c373bf9f-fd82-4442-8d3b-4363ca925468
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
        {"apiVersion":"scylla.scylladb.com/v1","kind":"ScyllaCluster","metadata":{"annotations":{},"name":"c","namespace":"test-0001"},"spec":{"agentVersion":"3.4.0","datacenter":{"name":"dc","racks":[{"members":2,"name":"a","resources":{"limits":{"cpu":"2","memory":"8Gi"},"requests":{"cpu":"2","memory":"8Gi"}},"storage":{"capacity":"100Gi"}},{"members":1,"name":"b","resources":{"limits":{"cpu":"2","memory":"8Gi"},"requests":{"cpu":"2","memory":"8Gi"}},"storage":{"capacity":"100Gi"}}]},"externalSeeds":["10.0.0.1"],"version":"6.2.2"}}
    creationTimestamp: "2026-12-26T10:04:22Z"
    finalizers:
    - kubernetes.io/pvc-protection
    labels:
      app: scylla
      app.kubernetes.io/managed-by: scylla-operator
      app.kubernetes.io/name: scylla
      scylla/cluster: c
      scylla/datacenter: dc
      scylla/rack: b
    name: data-c-dc-b-0
    namespace: test-0001
    resourceVersion: "321"
    uid: b693f60c-ee03-422e-9e6c-aa4fca7a6454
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
