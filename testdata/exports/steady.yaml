apiVersion: v1
items:
- apiVersion: scylla.scylladb.com/v1
  kind: ScyllaCluster
  metadata:
    annotations:
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"scylla.scylladb.com/v1","kind":"ScyllaCluster","metadata":{"annotations":{},"name":"c","namespace":"test-0294"},"spec":{"agentVersion":"3.4.0","datacenter":{"name":"dc","racks":[{"members":2,"name":"a","resources":{"limits":{"cpu":"2","memory":"8Gi"},"requests":{"cpu":"2","memory":"8Gi"}},"storage":{"capacity":"100Gi"}},{"members":1,"name":"b","resources":{"limits":{"cpu":"2","memory":"8Gi"},"requests":{"cpu":"2","memory":"8Gi"}},"storage":{"capacity":"100Gi"}}]},"externalSeeds":["10.0.0.1"],"version":"6.2.2"}}
    creationTimestamp: "2026-12-31T13:16:12Z"
    generation: 1
    name: c
    namespace: test-0294
    resourceVersion: "49596"
    uid: 4d6fc930-5dfb-44a3-b64a-76df42689c4e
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
    - lastTransitionTime: "2026-12-31T13:16:15Z"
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
    - lastTransitionTime: "2026-12-31T13:16:15Z"
      message: ""
      observedGeneration: 1
      reason: AsExpected
      status: "False"
      type: JobControllerProgressing
    - lastTransitionTime: "2026-12-31T13:16:13Z"
      message: ""
      observedGeneration: 1
      reason: AsExpected
      status: "False"
      type: JobControllerDegraded
    - lastTransitionTime: "2026-12-31T13:16:15Z"
      message: ""
      observedGeneration: 1
      reason: AsExpected
      status: "True"
      type: StatefulSetControllerAvailable
    - lastTransitionTime: "2026-12-31T13:16:15Z"
      message: ""
      observedGeneration: 1
      reason: AsExpected
      status: "True"
      type: Available
    - lastTransitionTime: "2026-12-31T13:16:15Z"
      message: ""
      observedGeneration: 1
      reason: AsExpected
      status: "False"
      type: Progressing
    - lastTransitionTime: "2026-12-31T13:16:13Z"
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
      internal.scylla-operator.scylladb.com/scylladb-manager-cluster-name-override: test-0294/c
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"scylla.scylladb.com/v1","kind":"ScyllaCluster","metadata":{"annotations":{},"name":"c","namespace":"test-0294"},"spec":{"agentVersion":"3.4.0","datacenter":{"name":"dc","racks":[{"members":2,"name":"a","resources":{"limits":{"cpu":"2","memory":"8Gi"},"requests":{"cpu":"2","memory":"8Gi"}},"storage":{"capacity":"100Gi"}},{"members":1,"name":"b","resources":{"limits":{"cpu":"2","memory":"8Gi"},"requests":{"cpu":"2","memory":"8Gi"}},"storage":{"capacity":"100Gi"}}]},"externalSeeds":["10.0.0.1"],"version":"6.2.2"}}
      scylla-operator.scylladb.com/managed-hash: TtR7/4CWh/Sl7VNOQRG7WuxM28tXtWZtgh0KkBwQZnDWCsP/IiAVCtOXl3KHuLZzT98Nxvu7DQuXjwQeZMnM7w==
    creationTimestamp: "2026-12-31T13:16:12Z"
    generation: 1
    labels:
      app: scylla
      app.kubernetes.io/managed-by: scylla-operator
      app.kubernetes.io/name: scylla
      scylla-operator.scylladb.com/register-with-global-scylladb-manager: "true"
      scylla/cluster: c
    name: c
    namespace: test-0294
    ownerReferences:
    - apiVersion: scylla.scylladb.com/v1
      blockOwnerDeletion: true
      controller: true
      kind: ScyllaCluster
      name: c
      uid: 4d6fc930-5dfb-44a3-b64a-76df42689c4e
    resourceVersion: "49577"
    uid: 6005c2a8-b809-46eb-9543-0a351e97c270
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
    - lastTransitionTime: "2026-12-31T13:16:15Z"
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
    - lastTransitionTime: "2026-12-31T13:16:15Z"
      message: ""
      observedGeneration: 1
      reason: AsExpected
      status: "False"
      type: JobControllerProgressing
    - lastTransitionTime: "2026-12-31T13:16:13Z"
      message: ""
      observedGeneration: 1
      reason: AsExpected
      status: "False"
      type: JobControllerDegraded
    - lastTransitionTime: "2026-12-31T13:16:15Z"
      message: ""
      observedGeneration: 1
      reason: AsExpected
      status: "True"
      type: StatefulSetControllerAvailable
    - lastTransitionTime: "2026-12-31T13:16:15Z"
      message: ""
      observedGeneration: 1
      reason: AsExpected
      status: "True"
      type: Available
    - lastTransitionTime: "2026-12-31T13:16:15Z"
      message: ""
      observedGeneration: 1
      reason: AsExpected
      status: "False"
      type: Progressing
    - lastTransitionTime: "2026-12-31T13:16:13Z"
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
        {"apiVersion":"scylla.scylladb.com/v1","kind":"ScyllaCluster","metadata":{"annotations":{},"name":"c","namespace":"test-0294"},"spec":{"agentVersion":"3.4.0","datacenter":{"name":"dc","racks":[{"members":2,"name":"a","resources":{"limits":{"cpu":"2","memory":"8Gi"},"requests":{"cpu":"2","memory":"8Gi"}},"storage":{"capacity":"100Gi"}},{"members":1,"name":"b","resources":{"limits":{"cpu":"2","memory":"8Gi"},"requests":{"cpu":"2","memory":"8Gi"}},"storage":{"capacity":"100Gi"}}]},"externalSeeds":["10.0.0.1"],"version":"6.2.2"}}
      scylla-operator.scylladb.com/managed-hash: wIiHca41B+7t5PtU0BciAZ2xDBU1RVqZ5xO0L5kBWwf6wWwgBq6T3OgprQX5fE9gTvUUOnygpGjNCvfpMInktg==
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
    namespace: test-0294
    ownerReferences:
    - apiVersion: scylla.scylladb.com/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: ScyllaDBDatacenter
      name: c
      uid: 6005c2a8-b809-46eb-9543-0a351e97c270
    resourceVersion: "49347"
    uid: 5daa4a5c-6398-4164-a343-b2fef03303ab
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
            {"apiVersion":"scylla.scylladb.com/v1","kind":"ScyllaCluster","metadata":{"annotations":{},"name":"c","namespace":"test-0294"},"spec":{"agentVersion":"3.4.0","datacenter":{"name":"dc","racks":[{"members":2,"name":"a","resources":{"limits":{"cpu":"2","memory":"8Gi"},"requests":{"cpu":"2","memory":"8Gi"}},"storage":{"capacity":"100Gi"}},{"members":1,"name":"b","resources":{"limits":{"cpu":"2","memory":"8Gi"},"requests":{"cpu":"2","memory":"8Gi"}},"storage":{"capacity":"100Gi"}}]},"externalSeeds":["10.0.0.1"],"version":"6.2.2"}}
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
            {"apiVersion":"scylla.scylladb.com/v1","kind":"ScyllaCluster","metadata":{"annotations":{},"name":"c","namespace":"test-0294"},"spec":{"agentVersion":"3.4.0","datacenter":{"name":"dc","racks":[{"members":2,"name":"a","resources":{"limits":{"cpu":"2","memory":"8Gi"},"requests":{"cpu":"2","memory":"8Gi"}},"storage":{"capacity":"100Gi"}},{"members":1,"name":"b","resources":{"limits":{"cpu":"2","memory":"8Gi"},"requests":{"cpu":"2","memory":"8Gi"}},"storage":{"capacity":"100Gi"}}]},"externalSeeds":["10.0.0.1"],"version":"6.2.2"}}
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
    currentRevision: c-dc-a-56c85dfbd8
    observedGeneration: 1
    readyReplicas: 2
    replicas: 2
    updateRevision: c-dc-a-56c85dfbd8
    updatedReplicas: 2
- apiVersion: apps/v1
  kind: StatefulSet
  metadata:
    annotations:
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"scylla.scylladb.com/v1","kind":"ScyllaCluster","metadata":{"annotations":{},"name":"c","namespace":"test-0294"},"spec":{"agentVersion":"3.4.0","datacenter":{"name":"dc","racks":[{"members":2,"name":"a","resources":{"limits":{"cpu":"2","memory":"8Gi"},"requests":{"cpu":"2","memory":"8Gi"}},"storage":{"capacity":"100Gi"}},{"members":1,"name":"b","resources":{"limits":{"cpu":"2","memory":"8Gi"},"requests":{"cpu":"2","memory":"8Gi"}},"storage":{"capacity":"100Gi"}}]},"externalSeeds":["10.0.0.1"],"version":"6.2.2"}}
      scylla-operator.scylladb.com/managed-hash: Lf7BnNNw49xxQCXnUNJhOwFmzkz4uZWH/iI2g+8gpIdD/Q1Eju8HhzIYuEqp/1pe7joCEeJ8kJsoNxhr6x16hQ==
    creationTimestamp: "2026-12-31T13:16:14Z"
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
    namespace: test-0294
    ownerReferences:
    - apiVersion: scylla.scylladb.com/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: ScyllaDBDatacenter
      name: c
      uid: 6005c2a8-b809-46eb-9543-0a351e97c270
    resourceVersion: "49508"
    uid: 3f9512a2-044d-41e3-9fa9-bce36d19edb3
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
            {"apiVersion":"scylla.scylladb.com/v1","kind":"ScyllaCluster","metadata":{"annotations":{},"name":"c","namespace":"test-0294"},"spec":{"agentVersion":"3.4.0","datacenter":{"name":"dc","racks":[{"members":2,"name":"a","resources":{"limits":{"cpu":"2","memory":"8Gi"},"requests":{"cpu":"2","memory":"8Gi"}},"storage":{"capacity":"100Gi"}},{"members":1,"name":"b","resources":{"limits":{"cpu":"2","memory":"8Gi"},"requests":{"cpu":"2","memory":"8Gi"}},"storage":{"capacity":"100Gi"}}]},"externalSeeds":["10.0.0.1"],"version":"6.2.2"}}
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
            {"apiVersion":"scylla.scylladb.com/v1","kind":"ScyllaCluster","metadata":{"annotations":{},"name":"c","namespace":"test-0294"},"spec":{"agentVersion":"3.4.0","datacenter":{"name":"dc","racks":[{"members":2,"name":"a","resources":{"limits":{"cpu":"2","memory":"8Gi"},"requests":{"cpu":"2","memory":"8Gi"}},"storage":{"capacity":"100Gi"}},{"members":1,"name":"b","resources":{"limits":{"cpu":"2","memory":"8Gi"},"requests":{"cpu":"2","memory":"8Gi"}},"storage":{"capacity":"100Gi"}}]},"externalSeeds":["10.0.0.1"],"version":"6.2.2"}}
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
    currentRevision: c-dc-b-6b698648c4
    observedGeneration: 1
    readyReplicas: 1
    replicas: 1
    updateRevision: c-dc-b-6b698648c4
    updatedReplicas: 1
- apiVersion: v1
  kind: Pod
  metadata:
    annotations:
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"scylla.scylladb.com/v1","kind":"ScyllaCluster","metadata":{"annotations":{},"name":"c","namespace":"test-0294"},"spec":{"agentVersion":"3.4.0","datacenter":{"name":"dc","racks":[{"members":2,"name":"a","resources":{"limits":{"cpu":"2","memory":"8Gi"},"requests":{"cpu":"2","memory":"8Gi"}},"storage":{"capacity":"100Gi"}},{"members":1,"name":"b","resources":{"limits":{"cpu":"2","memory":"8Gi"},"requests":{"cpu":"2","memory":"8Gi"}},"storage":{"capacity":"100Gi"}}]},"externalSeeds":["10.0.0.1"],"version":"6.2.2"}}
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
      controller-revision-hash: c-dc-a-56c85dfbd8
      scylla-operator.scylladb.com/pod-type: scylladb-node
      scylla/cluster: c
      scylla/datacenter: dc
      scylla/rack: a
      scylla/rack-ordinal: "0"
      scylla/scylla-version: 6.2.2
      statefulset.kubernetes.io/pod-name: c-dc-a-0
    name: c-dc-a-0
    namespace: test-0294
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: StatefulSet
      name: c-dc-a
      uid: 5daa4a5c-6398-4164-a343-b2fef03303ab
    resourceVersion: "49245"
    uid: e2bd0073-fad6-4601-91a2-f320d9ff82ba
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
        name: kube-api-access-l77w9
        readOnly: true
    - image: docker.io/scylladb/scylla-operator:1.21.1
      imagePullPolicy: IfNotPresent
      name: scylladb-api-status-probe
      resources: {}
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
      volumeMounts:
      - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
        name: kube-api-access-l77w9
        readOnly: true
    - image: docker.io/scylladb/scylla-operator:1.21.1
      imagePullPolicy: IfNotPresent
      name: scylladb-ignition
      resources: {}
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
      volumeMounts:
      - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
        name: kube-api-access-l77w9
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
        name: kube-api-access-l77w9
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
        name: kube-api-access-l77w9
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
    - name: kube-api-access-l77w9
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
    - containerID: testbed://e2bd0073-fad6-4601-91a2-f320d9ff82ba-scylla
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
    - containerID: testbed://e2bd0073-fad6-4601-91a2-f320d9ff82ba-scylladb-api-status-probe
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
    - containerID: testbed://e2bd0073-fad6-4601-91a2-f320d9ff82ba-scylladb-ignition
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
    - containerID: testbed://e2bd0073-fad6-4601-91a2-f320d9ff82ba-scylla-manager-agent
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
    podIP: 10.244.5.68
    podIPs:
    - ip: 10.244.5.68
    qosClass: Burstable
- apiVersion: v1
  kind: Pod
  metadata:
    annotations:
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"scylla.scylladb.com/v1","kind":"ScyllaCluster","metadata":{"annotations":{},"name":"c","namespace":"test-0294"},"spec":{"agentVersion":"3.4.0","datacenter":{"name":"dc","racks":[{"members":2,"name":"a","resources":{"limits":{"cpu":"2","memory":"8Gi"},"requests":{"cpu":"2","memory":"8Gi"}},"storage":{"capacity":"100Gi"}},{"members":1,"name":"b","resources":{"limits":{"cpu":"2","memory":"8Gi"},"requests":{"cpu":"2","memory":"8Gi"}},"storage":{"capacity":"100Gi"}}]},"externalSeeds":["10.0.0.1"],"version":"6.2.2"}}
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
      controller-revision-hash: c-dc-a-56c85dfbd8
      scylla-operator.scylladb.com/pod-type: scylladb-node
      scylla/cluster: c
      scylla/datacenter: dc
      scylla/rack: a
      scylla/rack-ordinal: "0"
      scylla/scylla-version: 6.2.2
      statefulset.kubernetes.io/pod-name: c-dc-a-1
    name: c-dc-a-1
    namespace: test-0294
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: StatefulSet
      name: c-dc-a
      uid: 5daa4a5c-6398-4164-a343-b2fef03303ab
    resourceVersion: "49304"
    uid: 28b282d4-45c5-4bfc-b690-f3c53548144c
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
        name: kube-api-access-6s9mx
        readOnly: true
    - image: docker.io/scylladb/scylla-operator:1.21.1
      imagePullPolicy: IfNotPresent
      name: scylladb-api-status-probe
      resources: {}
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
      volumeMounts:
      - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
        name: kube-api-access-6s9mx
        readOnly: true
    - image: docker.io/scylladb/scylla-operator:1.21.1
      imagePullPolicy: IfNotPresent
      name: scylladb-ignition
      resources: {}
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
      volumeMounts:
      - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
        name: kube-api-access-6s9mx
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
        name: kube-api-access-6s9mx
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
        name: kube-api-access-6s9mx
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
    - name: kube-api-access-6s9mx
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
    - containerID: testbed://28b282d4-45c5-4bfc-b690-f3c53548144c-scylla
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
    - containerID: testbed://28b282d4-45c5-4bfc-b690-f3c53548144c-scylladb-api-status-probe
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
    - containerID: testbed://28b282d4-45c5-4bfc-b690-f3c53548144c-scylladb-ignition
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
    - containerID: testbed://28b282d4-45c5-4bfc-b690-f3c53548144c-scylla-manager-agent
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
    podIP: 10.244.5.71
    podIPs:
    - ip: 10.244.5.71
    qosClass: Burstable
- apiVersion: v1
  kind: Pod
  metadata:
    annotations:
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"scylla.scylladb.com/v1","kind":"ScyllaCluster","metadata":{"annotations":{},"name":"c","namespace":"test-0294"},"spec":{"agentVersion":"3.4.0","datacenter":{"name":"dc","racks":[{"members":2,"name":"a","resources":{"limits":{"cpu":"2","memory":"8Gi"},"requests":{"cpu":"2","memory":"8Gi"}},"storage":{"capacity":"100Gi"}},{"members":1,"name":"b","resources":{"limits":{"cpu":"2","memory":"8Gi"},"requests":{"cpu":"2","memory":"8Gi"}},"storage":{"capacity":"100Gi"}}]},"externalSeeds":["10.0.0.1"],"version":"6.2.2"}}
      prometheus.io/port: "9180"
      prometheus.io/scrape: "true"
      scylla-operator.scylladb.com/inputs-hash: S/1WfpSwxeobu5xqzpz/PX0hXW7jOo/rRhq9UoHaoI/CEx64gCXQWL7441yQ1aomClRFWFo+Pj4ap0jaK2M3kg==
    creationTimestamp: "2026-12-31T13:16:14Z"
    generateName: c-dc-b-
    generation: 1
    labels:
      app: scylla
      app.kubernetes.io/managed-by: scylla-operator
      app.kubernetes.io/name: scylla
      apps.kubernetes.io/pod-index: "0"
      controller-revision-hash: c-dc-b-6b698648c4
      scylla-operator.scylladb.com/pod-type: scylladb-node
      scylla/cluster: c
      scylla/datacenter: dc
      scylla/rack: b
      scylla/rack-ordinal: "1"
      scylla/scylla-version: 6.2.2
      statefulset.kubernetes.io/pod-name: c-dc-b-0
    name: c-dc-b-0
    namespace: test-0294
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: StatefulSet
      name: c-dc-b
      uid: 3f9512a2-044d-41e3-9fa9-bce36d19edb3
    resourceVersion: "49468"
    uid: 6d2ca4ba-e82c-47d9-88ea-5d7a996ded79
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
        name: kube-api-access-5rbds
        readOnly: true
    - image: docker.io/scylladb/scylla-operator:1.21.1
      imagePullPolicy: IfNotPresent
      name: scylladb-api-status-probe
      resources: {}
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
      volumeMounts:
      - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
        name: kube-api-access-5rbds
        readOnly: true
    - image: docker.io/scylladb/scylla-operator:1.21.1
      imagePullPolicy: IfNotPresent
      name: scylladb-ignition
      resources: {}
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
      volumeMounts:
      - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
        name: kube-api-access-5rbds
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
        name: kube-api-access-5rbds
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
        name: kube-api-access-5rbds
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
    - name: kube-api-access-5rbds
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
      lastTransitionTime: "2026-12-31T13:16:09Z"
      status: "True"
      type: ContainersReady
    - lastProbeTime: null
      lastTransitionTime: "2026-12-31T13:16:09Z"
      status: "True"
      type: Ready
    containerStatuses:
    - containerID: testbed://6d2ca4ba-e82c-47d9-88ea-5d7a996ded79-scylla
      image: docker.io/scylladb/scylla:6.2.2
      imageID: ""
      lastState: {}
      name: scylla
      ready: true
      restartCount: 0
      started: true
      state:
        running:
          startedAt: "2026-12-31T13:16:09Z"
    - containerID: testbed://6d2ca4ba-e82c-47d9-88ea-5d7a996ded79-scylladb-api-status-probe
      image: docker.io/scylladb/scylla-operator:1.21.1
      imageID: ""
      lastState: {}
      name: scylladb-api-status-probe
      ready: true
      restartCount: 0
      started: true
      state:
        running:
          startedAt: "2026-12-31T13:16:09Z"
    - containerID: testbed://6d2ca4ba-e82c-47d9-88ea-5d7a996ded79-scylladb-ignition
      image: docker.io/scylladb/scylla-operator:1.21.1
      imageID: ""
      lastState: {}
      name: scylladb-ignition
      ready: true
      restartCount: 0
      started: true
      state:
        running:
          startedAt: "2026-12-31T13:16:09Z"
    - containerID: testbed://6d2ca4ba-e82c-47d9-88ea-5d7a996ded79-scylla-manager-agent
      image: docker.io/scylladb/scylla-manager-agent:3.4.0
      imageID: ""
      lastState: {}
      name: scylla-manager-agent
      ready: true
      restartCount: 0
      started: true
      state:
        running:
          startedAt: "2026-12-31T13:16:09Z"
    phase: Running
    podIP: 10.244.5.79
    podIPs:
    - ip: 10.244.5.79
    qosClass: Burstable
- apiVersion: v1
  kind: Service
  metadata:
    annotations:
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"scylla.scylladb.com/v1","kind":"ScyllaCluster","metadata":{"annotations":{},"name":"c","namespace":"test-0294"},"spec":{"agentVersion":"3.4.0","datacenter":{"name":"dc","racks":[{"members":2,"name":"a","resources":{"limits":{"cpu":"2","memory":"8Gi"},"requests":{"cpu":"2","memory":"8Gi"}},"storage":{"capacity":"100Gi"}},{"members":1,"name":"b","resources":{"limits":{"cpu":"2","memory":"8Gi"},"requests":{"cpu":"2","memory":"8Gi"}},"storage":{"capacity":"100Gi"}}]},"externalSeeds":["10.0.0.1"],"version":"6.2.2"}}
      scylla-operator.scylladb.com/managed-hash: JP60IuZJaSpHwjeIFO5hGtcb9ZMC9R5UG5E66/8q73Y0qYQHV1//u71WY6ppdAXqZL8aGsU8H99Gx2CfPepafA==
    creationTimestamp: "2026-12-31T13:16:12Z"
    labels:
      app: scylla
      app.kubernetes.io/managed-by: scylla-operator
      app.kubernetes.io/name: scylla
      scylla-operator.scylladb.com/scylla-service-type: identity
      scylla/cluster: c
    name: c-client
    namespace: test-0294
    ownerReferences:
    - apiVersion: scylla.scylladb.com/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: ScyllaDBDatacenter
      name: c
      uid: 6005c2a8-b809-46eb-9543-0a351e97c270
    resourceVersion: "49200"
    uid: 7490ec41-098a-49a2-a31e-79638ff09168
  spec:
    clusterIP: 10.96.75.186
    clusterIPs:
    - 10.96.75.186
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
      internal.scylla-operator.scylladb.com/host-id: 7a016752-69ec-4290-8463-d562d7b49566
      internal.scylla-operator.scylladb.com/last-cleaned-up-token-ring-hash: ring-0
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"scylla.scylladb.com/v1","kind":"ScyllaCluster","metadata":{"annotations":{},"name":"c","namespace":"test-0294"},"spec":{"agentVersion":"3.4.0","datacenter":{"name":"dc","racks":[{"members":2,"name":"a","resources":{"limits":{"cpu":"2","memory":"8Gi"},"requests":{"cpu":"2","memory":"8Gi"}},"storage":{"capacity":"100Gi"}},{"members":1,"name":"b","resources":{"limits":{"cpu":"2","memory":"8Gi"},"requests":{"cpu":"2","memory":"8Gi"}},"storage":{"capacity":"100Gi"}}]},"externalSeeds":["10.0.0.1"],"version":"6.2.2"}}
      scylla-operator.scylladb.com/managed-hash: CDaiazWunHL1oEW2PYNeLCpokofWO8DV4L4mXGBQ/1r32O9Y3szgbKGiLNPZHdy0f7nTkslMbH7kriQdTYc4Lg==
    creationTimestamp: "2026-12-31T13:16:12Z"
    labels:
      app: scylla
      app.kubernetes.io/managed-by: scylla-operator
      app.kubernetes.io/name: scylla
      scylla-operator.scylladb.com/scylla-service-type: member
      scylla/cluster: c
      scylla/datacenter: dc
      scylla/rack: a
    name: c-dc-a-0
    namespace: test-0294
    ownerReferences:
    - apiVersion: scylla.scylladb.com/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: ScyllaDBDatacenter
      name: c
      uid: 6005c2a8-b809-46eb-9543-0a351e97c270
    resourceVersion: "49241"
    uid: 7a016752-69ec-4290-8463-d562d7b49566
  spec:
    clusterIP: 10.96.15.36
    clusterIPs:
    - 10.96.15.36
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
      internal.scylla-operator.scylladb.com/host-id: bdd81b3c-9be7-48ae-89ef-399efc8e364c
      internal.scylla-operator.scylladb.com/last-cleaned-up-token-ring-hash: ring-0
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"scylla.scylladb.com/v1","kind":"ScyllaCluster","metadata":{"annotations":{},"name":"c","namespace":"test-0294"},"spec":{"agentVersion":"3.4.0","datacenter":{"name":"dc","racks":[{"members":2,"name":"a","resources":{"limits":{"cpu":"2","memory":"8Gi"},"requests":{"cpu":"2","memory":"8Gi"}},"storage":{"capacity":"100Gi"}},{"members":1,"name":"b","resources":{"limits":{"cpu":"2","memory":"8Gi"},"requests":{"cpu":"2","memory":"8Gi"}},"storage":{"capacity":"100Gi"}}]},"externalSeeds":["10.0.0.1"],"version":"6.2.2"}}
      scylla-operator.scylladb.com/managed-hash: BkwDHhH21gmfBCAq5rwz2F1YM/UOqJ7TDFzpvp7/z+NpM1HFC9i0Nijs56lmTbL6XzDPBlV8z7EGgGees7b3Ow==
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
    namespace: test-0294
    ownerReferences:
    - apiVersion: scylla.scylladb.com/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: ScyllaDBDatacenter
      name: c
      uid: 6005c2a8-b809-46eb-9543-0a351e97c270
    resourceVersion: "49259"
    uid: bdd81b3c-9be7-48ae-89ef-399efc8e364c
  spec:
    clusterIP: 10.96.69.170
    clusterIPs:
    - 10.96.69.170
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
      internal.scylla-operator.scylladb.com/host-id: 0529224a-a30a-4375-8534-4fe59d6f7a2d
      internal.scylla-operator.scylladb.com/last-cleaned-up-token-ring-hash: ring-0
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"scylla.scylladb.com/v1","kind":"ScyllaCluster","metadata":{"annotations":{},"name":"c","namespace":"test-0294"},"spec":{"agentVersion":"3.4.0","datacenter":{"name":"dc","racks":[{"members":2,"name":"a","resources":{"limits":{"cpu":"2","memory":"8Gi"},"requests":{"cpu":"2","memory":"8Gi"}},"storage":{"capacity":"100Gi"}},{"members":1,"name":"b","resources":{"limits":{"cpu":"2","memory":"8Gi"},"requests":{"cpu":"2","memory":"8Gi"}},"storage":{"capacity":"100Gi"}}]},"externalSeeds":["10.0.0.1"],"version":"6.2.2"}}
      scylla-operator.scylladb.com/managed-hash: 0MLy0AVw+FIUV7KjrayESWQwvi019wAosiONyySDWtUdL0xA3ikSzGb3znqrBZOORA5ZnEdcHOvLV26D/X4QjA==
    creationTimestamp: "2026-12-31T13:16:13Z"
    labels:
      app: scylla
      app.kubernetes.io/managed-by: scylla-operator
      app.kubernetes.io/name: scylla
      scylla-operator.scylladb.com/scylla-service-type: member
      scylla/cluster: c
      scylla/datacenter: dc
      scylla/rack: b
    name: c-dc-b-0
    namespace: test-0294
    ownerReferences:
    - apiVersion: scylla.scylladb.com/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: ScyllaDBDatacenter
      name: c
      uid: 6005c2a8-b809-46eb-9543-0a351e97c270
    resourceVersion: "49413"
    uid: 0529224a-a30a-4375-8534-4fe59d6f7a2d
  spec:
    clusterIP: 10.96.49.117
    clusterIPs:
    - 10.96.49.117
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
        {"apiVersion":"scylla.scylladb.com/v1","kind":"ScyllaCluster","metadata":{"annotations":{},"name":"c","namespace":"test-0294"},"spec":{"agentVersion":"3.4.0","datacenter":{"name":"dc","racks":[{"members":2,"name":"a","resources":{"limits":{"cpu":"2","memory":"8Gi"},"requests":{"cpu":"2","memory":"8Gi"}},"storage":{"capacity":"100Gi"}},{"members":1,"name":"b","resources":{"limits":{"cpu":"2","memory":"8Gi"},"requests":{"cpu":"2","memory":"8Gi"}},"storage":{"capacity":"100Gi"}}]},"externalSeeds":["10.0.0.1"],"version":"6.2.2"}}
      scylla-operator.scylladb.com/managed-hash: f6K5XrMMmNsgVVyHKY3hJdU3/t2m6pU/4AevuaK97TPX429W4gPZrahlPgVn2bREycYr2BuiVKStU8e9cpAGQQ==
    creationTimestamp: "2026-12-31T13:16:13Z"
    generation: 1
    labels:
      app: scylla
      app.kubernetes.io/managed-by: scylla-operator
      app.kubernetes.io/name: scylla
      scylla/cluster: c
    name: c
    namespace: test-0294
    ownerReferences:
    - apiVersion: scylla.scylladb.com/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: ScyllaDBDatacenter
      name: c
      uid: 6005c2a8-b809-46eb-9543-0a351e97c270
    resourceVersion: "49562"
    uid: 441c2e8e-feab-44db-8dea-5e886b4b833e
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
    - lastTransitionTime: "2026-12-31T13:16:14Z"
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
        {"apiVersion":"scylla.scylladb.com/v1","kind":"ScyllaCluster","metadata":{"annotations":{},"name":"c","namespace":"test-0294"},"spec":{"agentVersion":"3.4.0","datacenter":{"name":"dc","racks":[{"members":2,"name":"a","resources":{"limits":{"cpu":"2","memory":"8Gi"},"requests":{"cpu":"2","memory":"8Gi"}},"storage":{"capacity":"100Gi"}},{"members":1,"name":"b","resources":{"limits":{"cpu":"2","memory":"8Gi"},"requests":{"cpu":"2","memory":"8Gi"}},"storage":{"capacity":"100Gi"}}]},"externalSeeds":["10.0.0.1"],"version":"6.2.2"}}
    creationTimestamp: "2026-12-31T13:16:12Z"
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
    namespace: test-0294
    resourceVersion: "49211"
    uid: b589cf6f-aefd-4aba-b53d-7e23e8262597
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
        {"apiVersion":"scylla.scylladb.com/v1","kind":"ScyllaCluster","metadata":{"annotations":{},"name":"c","namespace":"test-0294"},"spec":{"agentVersion":"3.4.0","datacenter":{"name":"dc","racks":[{"members":2,"name":"a","resources":{"limits":{"cpu":"2","memory":"8Gi"},"requests":{"cpu":"2","memory":"8Gi"}},"storage":{"capacity":"100Gi"}},{"members":1,"name":"b","resources":{"limits":{"cpu":"2","memory":"8Gi"},"requests":{"cpu":"2","memory":"8Gi"}},"storage":{"capacity":"100Gi"}}]},"externalSeeds":["10.0.0.1"],"version":"6.2.2"}}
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
    namespace: test-0294
    resourceVersion: "49263"
    uid: 7edaa73d-ba8b-47f2-bf2b-d371243a25ab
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
        {"apiVersion":"scylla.scylladb.com/v1","kind":"ScyllaCluster","metadata":{"annotations":{},"name":"c","namespace":"test-0294"},"spec":{"agentVersion":"3.4.0","datacenter":{"name":"dc","racks":[{"members":2,"name":"a","resources":{"limits":{"cpu":"2","memory":"8Gi"},"requests":{"cpu":"2","memory":"8Gi"}},"storage":{"capacity":"100Gi"}},{"members":1,"name":"b","resources":{"limits":{"cpu":"2","memory":"8Gi"},"requests":{"cpu":"2","memory":"8Gi"}},"storage":{"capacity":"100Gi"}}]},"externalSeeds":["10.0.0.1"],"version":"6.2.2"}}
    creationTimestamp: "2026-12-31T13:16:14Z"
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
    namespace: test-0294
    resourceVersion: "49426"
    uid: b1da4cb8-1f29-4d3b-b541-80808096dd6f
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
