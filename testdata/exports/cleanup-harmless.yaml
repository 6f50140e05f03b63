apiVersion: v1
items:
- apiVersion: scylla.scylladb.com/v1
  kind: ScyllaCluster
  metadata:
    annotations:
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"scylla.scylladb.com/v1","kind":"ScyllaCluster","metadata":{"annotations":{},"labels":{"app":"scylla","app.kubernetes.io/managed-by":"scylla-operator","app.kubernetes.io/name":"scylla"},"name":"c","namespace":"test-0296"},"spec":{"agentVersion":"3.4.0","datacenter":{"name":"dc","racks":[{"members":2,"name":"a","resources":{"limits":{"cpu":"2","memory":"8Gi"},"requests":{"cpu":"2","memory":"8Gi"}},"storage":{"capacity":"100Gi"}}]},"externalSeeds":["10.0.0.1"],"version":"6.2.2"}}
    creationTimestamp: "2026-12-31T13:16:13Z"
    generation: 1
    labels:
      app: scylla
      app.kubernetes.io/managed-by: scylla-operator
      app.kubernetes.io/name: scylla
    name: c
    namespace: test-0296
    resourceVersion: "49676"
    uid: 084e1c6a-55f7-428f-8516-211b93bf35bf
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
    - lastTransitionTime: "2026-12-31T13:16:14Z"
      message: ""
      observedGeneration: 1
      reason: AsExpected
      status: "False"
      type: ServiceAccountControllerProgressing
    - lastTransitionTime: "2026-12-31T13:16:14Z"
      message: ""
      observedGeneration: 1
      reason: AsExpected
      status: "False"
      type: ServiceAccountControllerDegraded
    - lastTransitionTime: "2026-12-31T13:16:14Z"
      message: ""
      observedGeneration: 1
      reason: AsExpected
      status: "False"
      type: ConfigControllerProgressing
    - lastTransitionTime: "2026-12-31T13:16:14Z"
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
    - lastTransitionTime: "2026-12-31T13:16:14Z"
      message: ""
      observedGeneration: 1
      reason: AsExpected
      status: "False"
      type: StatefulSetControllerDegraded
    - lastTransitionTime: "2026-12-31T13:16:14Z"
      message: ""
      observedGeneration: 1
      reason: AsExpected
      status: "False"
      type: ServiceControllerProgressing
    - lastTransitionTime: "2026-12-31T13:16:14Z"
      message: ""
      observedGeneration: 1
      reason: AsExpected
      status: "False"
      type: ServiceControllerDegraded
    - lastTransitionTime: "2026-12-31T13:16:14Z"
      message: ""
      observedGeneration: 1
      reason: AsExpected
      status: "False"
      type: PDBControllerProgressing
    - lastTransitionTime: "2026-12-31T13:16:14Z"
      message: ""
      observedGeneration: 1
      reason: AsExpected
      status: "False"
      type: PDBControllerDegraded
    - lastTransitionTime: "2026-12-31T13:16:15Z"
      message: Waiting for Job cleanup-c-dc-a-0 to complete.
      observedGeneration: 1
      reason: WaitingForJobCompletion
      status: "True"
      type: JobControllerProgressing
    - lastTransitionTime: "2026-12-31T13:16:14Z"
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
      message: Waiting for Job cleanup-c-dc-a-0 to complete.
      observedGeneration: 1
      reason: WaitingForJobCompletion
      status: "True"
      type: Progressing
    - lastTransitionTime: "2026-12-31T13:16:14Z"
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
      internal.scylla-operator.scylladb.com/scylladb-manager-cluster-name-override: test-0296/c
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"scylla.scylladb.com/v1","kind":"ScyllaCluster","metadata":{"annotations":{},"labels":{"app":"scylla","app.kubernetes.io/managed-by":"scylla-operator","app.kubernetes.io/name":"scylla"},"name":"c","namespace":"test-0296"},"spec":{"agentVersion":"3.4.0","datacenter":{"name":"dc","racks":[{"members":2,"name":"a","resources":{"limits":{"cpu":"2","memory":"8Gi"},"requests":{"cpu":"2","memory":"8Gi"}},"storage":{"capacity":"100Gi"}}]},"externalSeeds":["10.0.0.1"],"version":"6.2.2"}}
      scylla-operator.scylladb.com/managed-hash: DL+MK+RlxzDcApD06PZm/suKMNgQiX9yH6qNHdCklwowzmMX+WV2+JUC8U+ohn6hcQuDG5XE5NHD3o0V/7Gvbw==
    creationTimestamp: "2026-12-31T13:16:13Z"
    generation: 1
    labels:
      app: scylla
      app.kubernetes.io/managed-by: scylla-operator
      app.kubernetes.io/name: scylla
      scylla-operator.scylladb.com/register-with-global-scylladb-manager: "true"
      scylla/cluster: c
    name: c
    namespace: test-0296
    ownerReferences:
    - apiVersion: scylla.scylladb.com/v1
      blockOwnerDeletion: true
      controller: true
      kind: ScyllaCluster
      name: c
      uid: 084e1c6a-55f7-428f-8516-211b93bf35bf
    resourceVersion: "49665"
    uid: 30baf042-2355-43df-9ad9-4650f61a2e1c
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
    - lastTransitionTime: "2026-12-31T13:16:14Z"
      message: ""
      observedGeneration: 1
      reason: AsExpected
      status: "False"
      type: ServiceAccountControllerProgressing
    - lastTransitionTime: "2026-12-31T13:16:14Z"
      message: ""
      observedGeneration: 1
      reason: AsExpected
      status: "False"
      type: ServiceAccountControllerDegraded
    - lastTransitionTime: "2026-12-31T13:16:14Z"
      message: ""
      observedGeneration: 1
      reason: AsExpected
      status: "False"
      type: ConfigControllerProgressing
    - lastTransitionTime: "2026-12-31T13:16:14Z"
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
    - lastTransitionTime: "2026-12-31T13:16:14Z"
      message: ""
      observedGeneration: 1
      reason: AsExpected
      status: "False"
      type: StatefulSetControllerDegraded
    - lastTransitionTime: "2026-12-31T13:16:14Z"
      message: ""
      observedGeneration: 1
      reason: AsExpected
      status: "False"
      type: ServiceControllerProgressing
    - lastTransitionTime: "2026-12-31T13:16:14Z"
      message: ""
      observedGeneration: 1
      reason: AsExpected
      status: "False"
      type: ServiceControllerDegraded
    - lastTransitionTime: "2026-12-31T13:16:14Z"
      message: ""
      observedGeneration: 1
      reason: AsExpected
      status: "False"
      type: PDBControllerProgressing
    - lastTransitionTime: "2026-12-31T13:16:14Z"
      message: ""
      observedGeneration: 1
      reason: AsExpected
      status: "False"
      type: PDBControllerDegraded
    - lastTransitionTime: "2026-12-31T13:16:15Z"
      message: Waiting for Job cleanup-c-dc-a-0 to complete.
      observedGeneration: 1
      reason: WaitingForJobCompletion
      status: "True"
      type: JobControllerProgressing
    - lastTransitionTime: "2026-12-31T13:16:14Z"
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
      message: Waiting for Job cleanup-c-dc-a-0 to complete.
      observedGeneration: 1
      reason: WaitingForJobCompletion
      status: "True"
      type: Progressing
    - lastTransitionTime: "2026-12-31T13:16:14Z"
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
        {"apiVersion":"scylla.scylladb.com/v1","kind":"ScyllaCluster","metadata":{"annotations":{},"labels":{"app":"scylla","app.kubernetes.io/managed-by":"scylla-operator","app.kubernetes.io/name":"scylla"},"name":"c","namespace":"test-0296"},"spec":{"agentVersion":"3.4.0","datacenter":{"name":"dc","racks":[{"members":2,"name":"a","resources":{"limits":{"cpu":"2","memory":"8Gi"},"requests":{"cpu":"2","memory":"8Gi"}},"storage":{"capacity":"100Gi"}}]},"externalSeeds":["10.0.0.1"],"version":"6.2.2"}}
      scylla-operator.scylladb.com/managed-hash: Uaudk9motdx1A+TG0i0sg7TSfH6XtskBhUkhUO3Un8ftPB7pkJ2yfdcM27viXsvBmfqjWDYjGmeiKQ7bjeGneg==
    creationTimestamp: "2026-12-31T13:16:14Z"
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
    namespace: test-0296
    ownerReferences:
    - apiVersion: scylla.scylladb.com/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: ScyllaDBDatacenter
      name: c
      uid: 30baf042-2355-43df-9ad9-4650f61a2e1c
    resourceVersion: "49570"
    uid: 614183aa-9c34-4ebe-9033-8d0b8a41f631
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
            {"apiVersion":"scylla.scylladb.com/v1","kind":"ScyllaCluster","metadata":{"annotations":{},"labels":{"app":"scylla","app.kubernetes.io/managed-by":"scylla-operator","app.kubernetes.io/name":"scylla"},"name":"c","namespace":"test-0296"},"spec":{"agentVersion":"3.4.0","datacenter":{"name":"dc","racks":[{"members":2,"name":"a","resources":{"limits":{"cpu":"2","memory":"8Gi"},"requests":{"cpu":"2","memory":"8Gi"}},"storage":{"capacity":"100Gi"}}]},"externalSeeds":["10.0.0.1"],"version":"6.2.2"}}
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
            {"apiVersion":"scylla.scylladb.com/v1","kind":"ScyllaCluster","metadata":{"annotations":{},"labels":{"app":"scylla","app.kubernetes.io/managed-by":"scylla-operator","app.kubernetes.io/name":"scylla"},"name":"c","namespace":"test-0296"},"spec":{"agentVersion":"3.4.0","datacenter":{"name":"dc","racks":[{"members":2,"name":"a","resources":{"limits":{"cpu":"2","memory":"8Gi"},"requests":{"cpu":"2","memory":"8Gi"}},"storage":{"capacity":"100Gi"}}]},"externalSeeds":["10.0.0.1"],"version":"6.2.2"}}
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
    currentRevision: c-dc-a-7b889d555c
    observedGeneration: 1
    readyReplicas: 2
    replicas: 2
    updateRevision: c-dc-a-7b889d555c
    updatedReplicas: 2
- apiVersion: v1
  kind: Pod
  metadata:
    annotations:
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"scylla.scylladb.com/v1","kind":"ScyllaCluster","metadata":{"annotations":{},"labels":{"app":"scylla","app.kubernetes.io/managed-by":"scylla-operator","app.kubernetes.io/name":"scylla"},"name":"c","namespace":"test-0296"},"spec":{"agentVersion":"3.4.0","datacenter":{"name":"dc","racks":[{"members":2,"name":"a","resources":{"limits":{"cpu":"2","memory":"8Gi"},"requests":{"cpu":"2","memory":"8Gi"}},"storage":{"capacity":"100Gi"}}]},"externalSeeds":["10.0.0.1"],"version":"6.2.2"}}
      prometheus.io/port: "9180"
      prometheus.io/scrape: "true"
      scylla-operator.scylladb.com/inputs-hash: S/1WfpSwxeobu5xqzpz/PX0hXW7jOo/rRhq9UoHaoI/CEx64gCXQWL7441yQ1aomClRFWFo+Pj4ap0jaK2M3kg==
    creationTimestamp: "2026-12-31T13:16:14Z"
    generateName: c-dc-a-
    generation: 1
    labels:
      app: scylla
      app.kubernetes.io/managed-by: scylla-operator
      app.kubernetes.io/name: scylla
      apps.kubernetes.io/pod-index: "0"
      controller-revision-hash: c-dc-a-7b889d555c
      scylla-operator.scylladb.com/pod-type: scylladb-node
      scylla/cluster: c
      scylla/datacenter: dc
      scylla/rack: a
      scylla/rack-ordinal: "0"
      scylla/scylla-version: 6.2.2
      statefulset.kubernetes.io/pod-name: c-dc-a-0
    name: c-dc-a-0
    namespace: test-0296
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: StatefulSet
      name: c-dc-a
      uid: 614183aa-9c34-4ebe-9033-8d0b8a41f631
    resourceVersion: "49473"
    uid: 33526128-cf9b-4f37-a387-f288ebf5874f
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
        name: kube-api-access-74wp2
        readOnly: true
    - image: docker.io/scylladb/scylla-operator:1.21.1
      imagePullPolicy: IfNotPresent
      name: scylladb-api-status-probe
      resources: {}
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
      volumeMounts:
      - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
        name: kube-api-access-74wp2
        readOnly: true
    - image: docker.io/scylladb/scylla-operator:1.21.1
      imagePullPolicy: IfNotPresent
      name: scylladb-ignition
      resources: {}
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
      volumeMounts:
      - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
        name: kube-api-access-74wp2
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
        name: kube-api-access-74wp2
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
        name: kube-api-access-74wp2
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
    - name: kube-api-access-74wp2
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
    - containerID: testbed://33526128-cf9b-4f37-a387-f288ebf5874f-scylla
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
    - containerID: testbed://33526128-cf9b-4f37-a387-f288ebf5874f-scylladb-api-status-probe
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
    - containerID: testbed://33526128-cf9b-4f37-a387-f288ebf5874f-scylladb-ignition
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
    - containerID: testbed://33526128-cf9b-4f37-a387-f288ebf5874f-scylla-manager-agent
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
    podIP: 10.244.5.77
    podIPs:
    - ip: 10.244.5.77
    qosClass: Burstable
- apiVersion: v1
  kind: Pod
  metadata:
    annotations:
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"scylla.scylladb.com/v1","kind":"ScyllaCluster","metadata":{"annotations":{},"labels":{"app":"scylla","app.kubernetes.io/managed-by":"scylla-operator","app.kubernetes.io/name":"scylla"},"name":"c","namespace":"test-0296"},"spec":{"agentVersion":"3.4.0","datacenter":{"name":"dc","racks":[{"members":2,"name":"a","resources":{"limits":{"cpu":"2","memory":"8Gi"},"requests":{"cpu":"2","memory":"8Gi"}},"storage":{"capacity":"100Gi"}}]},"externalSeeds":["10.0.0.1"],"version":"6.2.2"}}
      prometheus.io/port: "9180"
      prometheus.io/scrape: "true"
      scylla-operator.scylladb.com/inputs-hash: S/1WfpSwxeobu5xqzpz/PX0hXW7jOo/rRhq9UoHaoI/CEx64gCXQWL7441yQ1aomClRFWFo+Pj4ap0jaK2M3kg==
    creationTimestamp: "2026-12-31T13:16:14Z"
    generateName: c-dc-a-
    generation: 1
    labels:
      app: scylla
      app.kubernetes.io/managed-by: scylla-operator
      app.kubernetes.io/name: scylla
      apps.kubernetes.io/pod-index: "1"
      controller-revision-hash: c-dc-a-7b889d555c
      scylla-operator.scylladb.com/pod-type: scylladb-node
      scylla/cluster: c
      scylla/datacenter: dc
      scylla/rack: a
      scylla/rack-ordinal: "0"
      scylla/scylla-version: 6.2.2
      statefulset.kubernetes.io/pod-name: c-dc-a-1
    name: c-dc-a-1
    namespace: test-0296
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: StatefulSet
      name: c-dc-a
      uid: 614183aa-9c34-4ebe-9033-8d0b8a41f631
    resourceVersion: "49525"
    uid: cfcf10e0-da46-4750-8b04-f4ec29e2cb3b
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
        name: kube-api-access-mvk87
        readOnly: true
    - image: docker.io/scylladb/scylla-operator:1.21.1
      imagePullPolicy: IfNotPresent
      name: scylladb-api-status-probe
      resources: {}
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
      volumeMounts:
      - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
        name: kube-api-access-mvk87
        readOnly: true
    - image: docker.io/scylladb/scylla-operator:1.21.1
      imagePullPolicy: IfNotPresent
      name: scylladb-ignition
      resources: {}
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
      volumeMounts:
      - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
        name: kube-api-access-mvk87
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
        name: kube-api-access-mvk87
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
        name: kube-api-access-mvk87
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
    - name: kube-api-access-mvk87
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
    - containerID: testbed://cfcf10e0-da46-4750-8b04-f4ec29e2cb3b-scylla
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
    - containerID: testbed://cfcf10e0-da46-4750-8b04-f4ec29e2cb3b-scylladb-api-status-probe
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
    - containerID: testbed://cfcf10e0-da46-4750-8b04-f4ec29e2cb3b-scylladb-ignition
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
    - containerID: testbed://cfcf10e0-da46-4750-8b04-f4ec29e2cb3b-scylla-manager-agent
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
    podIP: 10.244.5.81
    podIPs:
    - ip: 10.244.5.81
    qosClass: Burstable
- apiVersion: v1
  kind: Pod
  metadata:
    annotations:
      internal.scylla-operator.scylladb.com/cleanup-token-ring-hash: ring-1
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"scylla.scylladb.com/v1","kind":"ScyllaCluster","metadata":{"annotations":{},"labels":{"app":"scylla","app.kubernetes.io/managed-by":"scylla-operator","app.kubernetes.io/name":"scylla"},"name":"c","namespace":"test-0296"},"spec":{"agentVersion":"3.4.0","datacenter":{"name":"dc","racks":[{"members":2,"name":"a","resources":{"limits":{"cpu":"2","memory":"8Gi"},"requests":{"cpu":"2","memory":"8Gi"}},"storage":{"capacity":"100Gi"}}]},"externalSeeds":["10.0.0.1"],"version":"6.2.2"}}
    creationTimestamp: "2026-12-31T13:16:15Z"
    finalizers:
    - batch.kubernetes.io/job-tracking
    generateName: cleanup-c-dc-a-0-
    generation: 1
    labels:
      app: scylla
      app.kubernetes.io/managed-by: scylla-operator
      app.kubernetes.io/name: scylla
      batch.kubernetes.io/controller-uid: 0dd2006a-4acc-4eb9-a14f-60f8d491f440
      batch.kubernetes.io/job-name: cleanup-c-dc-a-0
      controller-uid: 0dd2006a-4acc-4eb9-a14f-60f8d491f440
      job-name: cleanup-c-dc-a-0
      scylla-operator.scylladb.com/node-job: c-dc-a-0
      scylla-operator.scylladb.com/node-job-type: Cleanup
      scylla-operator.scylladb.com/pod-type: cleanup-job
      scylla/cluster: c
    name: cleanup-c-dc-a-0-flhf8
    namespace: test-0296
    ownerReferences:
    - apiVersion: batch/v1
      blockOwnerDeletion: true
      controller: true
      kind: Job
      name: cleanup-c-dc-a-0
      uid: 0dd2006a-4acc-4eb9-a14f-60f8d491f440
    resourceVersion: "49674"
    uid: b4dd6626-ea24-460f-b2ea-3a7a57d94728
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
        name: kube-api-access-pvwbw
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
    - name: kube-api-access-pvwbw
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
    - containerID: testbed://b4dd6626-ea24-460f-b2ea-3a7a57d94728-cleanup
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
    podIP: 10.244.5.88
    podIPs:
    - ip: 10.244.5.88
    qosClass: BestEffort
- apiVersion: v1
  kind: Pod
  metadata:
    annotations:
      internal.scylla-operator.scylladb.com/cleanup-token-ring-hash: ring-1
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"scylla.scylladb.com/v1","kind":"ScyllaCluster","metadata":{"annotations":{},"labels":{"app":"scylla","app.kubernetes.io/managed-by":"scylla-operator","app.kubernetes.io/name":"scylla"},"name":"c","namespace":"test-0296"},"spec":{"agentVersion":"3.4.0","datacenter":{"name":"dc","racks":[{"members":2,"name":"a","resources":{"limits":{"cpu":"2","memory":"8Gi"},"requests":{"cpu":"2","memory":"8Gi"}},"storage":{"capacity":"100Gi"}}]},"externalSeeds":["10.0.0.1"],"version":"6.2.2"}}
    creationTimestamp: "2026-12-31T13:16:16Z"
    finalizers:
    - batch.kubernetes.io/job-tracking
    generateName: cleanup-c-dc-a-1-
    generation: 1
    labels:
      app: scylla
      app.kubernetes.io/managed-by: scylla-operator
      app.kubernetes.io/name: scylla
      batch.kubernetes.io/controller-uid: b6390fce-749f-4b3c-9825-87f9722915eb
      batch.kubernetes.io/job-name: cleanup-c-dc-a-1
      controller-uid: b6390fce-749f-4b3c-9825-87f9722915eb
      job-name: cleanup-c-dc-a-1
      scylla-operator.scylladb.com/node-job: c-dc-a-1
      scylla-operator.scylladb.com/node-job-type: Cleanup
      scylla-operator.scylladb.com/pod-type: cleanup-job
      scylla/cluster: c
    name: cleanup-c-dc-a-1-mw9k6
    namespace: test-0296
    ownerReferences:
    - apiVersion: batch/v1
      blockOwnerDeletion: true
      controller: true
      kind: Job
      name: cleanup-c-dc-a-1
      uid: b6390fce-749f-4b3c-9825-87f9722915eb
    resourceVersion: "49705"
    uid: 0b35ebf4-42a6-42d3-8c9f-d0bfb27d1598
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
        name: kube-api-access-tkwrt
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
    - name: kube-api-access-tkwrt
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
      lastTransitionTime: "2026-12-31T13:16:16Z"
      status: "True"
      type: ContainersReady
    - lastProbeTime: null
      lastTransitionTime: "2026-12-31T13:16:16Z"
      status: "True"
      type: Ready
    containerStatuses:
    - containerID: testbed://0b35ebf4-42a6-42d3-8c9f-d0bfb27d1598-cleanup
      image: docker.io/scylladb/scylla-operator:1.21.1
      imageID: ""
      lastState: {}
      name: cleanup
      ready: true
      restartCount: 0
      started: true
      state:
        running:
          startedAt: "2026-12-31T13:16:16Z"
    phase: Running
    podIP: 10.244.5.90
    podIPs:
    - ip: 10.244.5.90
    qosClass: BestEffort
- apiVersion: v1
  kind: Service
  metadata:
    annotations:
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"scylla.scylladb.com/v1","kind":"ScyllaCluster","metadata":{"annotations":{},"labels":{"app":"scylla","app.kubernetes.io/managed-by":"scylla-operator","app.kubernetes.io/name":"scylla"},"name":"c","namespace":"test-0296"},"spec":{"agentVersion":"3.4.0","datacenter":{"name":"dc","racks":[{"members":2,"name":"a","resources":{"limits":{"cpu":"2","memory":"8Gi"},"requests":{"cpu":"2","memory":"8Gi"}},"storage":{"capacity":"100Gi"}}]},"externalSeeds":["10.0.0.1"],"version":"6.2.2"}}
      scylla-operator.scylladb.com/managed-hash: 0GEzFYVZw23tm0/PmXgQSOfRyg4sfoLejCAvBbg45dQHHY4VRjx0GlvpPTP84pjKmRVoiTqbMEufoOss7aye8A==
    creationTimestamp: "2026-12-31T13:16:14Z"
    labels:
      app: scylla
      app.kubernetes.io/managed-by: scylla-operator
      app.kubernetes.io/name: scylla
      scylla-operator.scylladb.com/scylla-service-type: identity
      scylla/cluster: c
    name: c-client
    namespace: test-0296
    ownerReferences:
    - apiVersion: scylla.scylladb.com/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: ScyllaDBDatacenter
      name: c
      uid: 30baf042-2355-43df-9ad9-4650f61a2e1c
    resourceVersion: "49404"
    uid: e4d141ce-81eb-4de5-bc5f-d55ad94a600e
  spec:
    clusterIP: 10.96.124.0
    clusterIPs:
    - 10.96.124.0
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
      internal.scylla-operator.scylladb.com/host-id: a81bbab4-d216-48c3-a551-b1470760cba2
      internal.scylla-operator.scylladb.com/last-cleaned-up-token-ring-hash: ring-0
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"scylla.scylladb.com/v1","kind":"ScyllaCluster","metadata":{"annotations":{},"labels":{"app":"scylla","app.kubernetes.io/managed-by":"scylla-operator","app.kubernetes.io/name":"scylla"},"name":"c","namespace":"test-0296"},"spec":{"agentVersion":"3.4.0","datacenter":{"name":"dc","racks":[{"members":2,"name":"a","resources":{"limits":{"cpu":"2","memory":"8Gi"},"requests":{"cpu":"2","memory":"8Gi"}},"storage":{"capacity":"100Gi"}}]},"externalSeeds":["10.0.0.1"],"version":"6.2.2"}}
      scylla-operator.scylladb.com/managed-hash: H+aALocDRypuQV2RueKA+wthhSqM6TQwRZ0ObJCj/4oBzaLWz0D6gBS9T3ZVkdafxo2woWuVbVBN/NGL1AM7Fg==
    creationTimestamp: "2026-12-31T13:16:14Z"
    labels:
      app: scylla
      app.kubernetes.io/managed-by: scylla-operator
      app.kubernetes.io/name: scylla
      scylla-operator.scylladb.com/scylla-service-type: member
      scylla/cluster: c
      scylla/datacenter: dc
      scylla/rack: a
    name: c-dc-a-0
    namespace: test-0296
    ownerReferences:
    - apiVersion: scylla.scylladb.com/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: ScyllaDBDatacenter
      name: c
      uid: 30baf042-2355-43df-9ad9-4650f61a2e1c
    resourceVersion: "49643"
    uid: a81bbab4-d216-48c3-a551-b1470760cba2
  spec:
    clusterIP: 10.96.126.37
    clusterIPs:
    - 10.96.126.37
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
      internal.scylla-operator.scylladb.com/host-id: a53dd7f2-99d7-4a14-9449-42c0e68a6d5b
      internal.scylla-operator.scylladb.com/last-cleaned-up-token-ring-hash: ring-0
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"scylla.scylladb.com/v1","kind":"ScyllaCluster","metadata":{"annotations":{},"labels":{"app":"scylla","app.kubernetes.io/managed-by":"scylla-operator","app.kubernetes.io/name":"scylla"},"name":"c","namespace":"test-0296"},"spec":{"agentVersion":"3.4.0","datacenter":{"name":"dc","racks":[{"members":2,"name":"a","resources":{"limits":{"cpu":"2","memory":"8Gi"},"requests":{"cpu":"2","memory":"8Gi"}},"storage":{"capacity":"100Gi"}}]},"externalSeeds":["10.0.0.1"],"version":"6.2.2"}}
      scylla-operator.scylladb.com/managed-hash: 9xD2Vbfb/vbx2xsRflT9pGf1iT47lPMlhR9tdfW/wTn0USYDlOQDU7Mdwlqe+0NCjQlm7nNEsQjCAwCp1DBSyQ==
    creationTimestamp: "2026-12-31T13:16:14Z"
    labels:
      app: scylla
      app.kubernetes.io/managed-by: scylla-operator
      app.kubernetes.io/name: scylla
      scylla-operator.scylladb.com/scylla-service-type: member
      scylla/cluster: c
      scylla/datacenter: dc
      scylla/rack: a
    name: c-dc-a-1
    namespace: test-0296
    ownerReferences:
    - apiVersion: scylla.scylladb.com/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: ScyllaDBDatacenter
      name: c
      uid: 30baf042-2355-43df-9ad9-4650f61a2e1c
    resourceVersion: "49658"
    uid: a53dd7f2-99d7-4a14-9449-42c0e68a6d5b
  spec:
    clusterIP: 10.96.110.126
    clusterIPs:
    - 10.96.110.126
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
        {"apiVersion":"scylla.scylladb.com/v1","kind":"ScyllaCluster","metadata":{"annotations":{},"labels":{"app":"scylla","app.kubernetes.io/managed-by":"scylla-operator","app.kubernetes.io/name":"scylla"},"name":"c","namespace":"test-0296"},"spec":{"agentVersion":"3.4.0","datacenter":{"name":"dc","racks":[{"members":2,"name":"a","resources":{"limits":{"cpu":"2","memory":"8Gi"},"requests":{"cpu":"2","memory":"8Gi"}},"storage":{"capacity":"100Gi"}}]},"externalSeeds":["10.0.0.1"],"version":"6.2.2"}}
      scylla-operator.scylladb.com/managed-hash: VJMpTVE2Cy2rBbkeEvEPziSdqpMyEv7noauLRKN+sxM/md7D2k+6FNbhY9FYLI72Iyb/sxiaVzwhNAiG0QbZxQ==
    creationTimestamp: "2026-12-31T13:16:14Z"
    generation: 1
    labels:
      app: scylla
      app.kubernetes.io/managed-by: scylla-operator
      app.kubernetes.io/name: scylla
      scylla/cluster: c
    name: c
    namespace: test-0296
    ownerReferences:
    - apiVersion: scylla.scylladb.com/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: ScyllaDBDatacenter
      name: c
      uid: 30baf042-2355-43df-9ad9-4650f61a2e1c
    resourceVersion: "49593"
    uid: b7674c7e-cb26-46a9-8a03-770c33a99bfd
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
    - lastTransitionTime: "2026-12-31T13:16:15Z"
      message: ""
      observedGeneration: 1
      reason: SufficientPods
      status: "True"
      type: DisruptionAllowed
    currentHealthy: 2
    desiredHealthy: 1
    disruptionsAllowed: 1
    expectedPods: 2
    observedGeneration: 1
- apiVersion: batch/v1
  kind: Job
  metadata:
    annotations:
      internal.scylla-operator.scylladb.com/cleanup-token-ring-hash: ring-1
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"scylla.scylladb.com/v1","kind":"ScyllaCluster","metadata":{"annotations":{},"labels":{"app":"scylla","app.kubernetes.io/managed-by":"scylla-operator","app.kubernetes.io/name":"scylla"},"name":"c","namespace":"test-0296"},"spec":{"agentVersion":"3.4.0","datacenter":{"name":"dc","racks":[{"members":2,"name":"a","resources":{"limits":{"cpu":"2","memory":"8Gi"},"requests":{"cpu":"2","memory":"8Gi"}},"storage":{"capacity":"100Gi"}}]},"externalSeeds":["10.0.0.1"],"version":"6.2.2"}}
      scylla-operator.scylladb.com/managed-hash: goHengC8tEEwUDaTx4AJ49H2CARqbpXu2swaF23MqLkOouUy1vrCmFtin8W/IwXAGCFbKfvIdhAGbMMdJaFkVg==
    creationTimestamp: "2026-12-31T13:16:15Z"
    generation: 1
    labels:
      app: scylla
      app.kubernetes.io/managed-by: scylla-operator
      app.kubernetes.io/name: scylla
      scylla-operator.scylladb.com/node-job: c-dc-a-0
      scylla-operator.scylladb.com/node-job-type: Cleanup
      scylla/cluster: c
    name: cleanup-c-dc-a-0
    namespace: test-0296
    ownerReferences:
    - apiVersion: scylla.scylladb.com/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: ScyllaDBDatacenter
      name: c
      uid: 30baf042-2355-43df-9ad9-4650f61a2e1c
    resourceVersion: "49750"
    uid: 0dd2006a-4acc-4eb9-a14f-60f8d491f440
  spec:
    backoffLimit: 6
    completionMode: NonIndexed
    completions: 1
    manualSelector: false
    parallelism: 1
    podReplacementPolicy: TerminatingOrFailed
    selector:
      matchLabels:
        batch.kubernetes.io/controller-uid: 0dd2006a-4acc-4eb9-a14f-60f8d491f440
    suspend: false
    template:
      metadata:
        annotations:
          internal.scylla-operator.scylladb.com/cleanup-token-ring-hash: ring-1
          kubectl.kubernetes.io/last-applied-configuration: |
            {"apiVersion":"scylla.scylladb.com/v1","kind":"ScyllaCluster","metadata":{"annotations":{},"labels":{"app":"scylla","app.kubernetes.io/managed-by":"scylla-operator","app.kubernetes.io/name":"scylla"},"name":"c","namespace":"test-0296"},"spec":{"agentVersion":"3.4.0","datacenter":{"name":"dc","racks":[{"members":2,"name":"a","resources":{"limits":{"cpu":"2","memory":"8Gi"},"requests":{"cpu":"2","memory":"8Gi"}},"storage":{"capacity":"100Gi"}}]},"externalSeeds":["10.0.0.1"],"version":"6.2.2"}}
        labels:
          app: scylla
          app.kubernetes.io/managed-by: scylla-operator
          app.kubernetes.io/name: scylla
          batch.kubernetes.io/controller-uid: 0dd2006a-4acc-4eb9-a14f-60f8d491f440
          batch.kubernetes.io/job-name: cleanup-c-dc-a-0
          controller-uid: 0dd2006a-4acc-4eb9-a14f-60f8d491f440
          job-name: cleanup-c-dc-a-0
          scylla-operator.scylladb.com/node-job: c-dc-a-0
          scylla-operator.scylladb.com/node-job-type: Cleanup
          scylla-operator.scylladb.com/pod-type: cleanup-job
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
- apiVersion: batch/v1
  kind: Job
  metadata:
    annotations:
      internal.scylla-operator.scylladb.com/cleanup-token-ring-hash: ring-1
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"scylla.scylladb.com/v1","kind":"ScyllaCluster","metadata":{"annotations":{},"labels":{"app":"scylla","app.kubernetes.io/managed-by":"scylla-operator","app.kubernetes.io/name":"scylla"},"name":"c","namespace":"test-0296"},"spec":{"agentVersion":"3.4.0","datacenter":{"name":"dc","racks":[{"members":2,"name":"a","resources":{"limits":{"cpu":"2","memory":"8Gi"},"requests":{"cpu":"2","memory":"8Gi"}},"storage":{"capacity":"100Gi"}}]},"externalSeeds":["10.0.0.1"],"version":"6.2.2"}}
      scylla-operator.scylladb.com/managed-hash: d4NxjOy8w4mEH1uM6FYtRCeplASgGRLBbv1FMHkRntQx4VCsCDjywMJJJAPTRdnAP6Yyx2lOxtlWzLwAiSJygA==
    creationTimestamp: "2026-12-31T13:16:16Z"
    generation: 1
    labels:
      app: scylla
      app.kubernetes.io/managed-by: scylla-operator
      app.kubernetes.io/name: scylla
      scylla-operator.scylladb.com/node-job: c-dc-a-1
      scylla-operator.scylladb.com/node-job-type: Cleanup
      scylla/cluster: c
    name: cleanup-c-dc-a-1
    namespace: test-0296
    ownerReferences:
    - apiVersion: scylla.scylladb.com/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: ScyllaDBDatacenter
      name: c
      uid: 30baf042-2355-43df-9ad9-4650f61a2e1c
    resourceVersion: "49777"
    uid: b6390fce-749f-4b3c-9825-87f9722915eb
  spec:
    backoffLimit: 6
    completionMode: NonIndexed
    completions: 1
    manualSelector: false
    parallelism: 1
    podReplacementPolicy: TerminatingOrFailed
    selector:
      matchLabels:
        batch.kubernetes.io/controller-uid: b6390fce-749f-4b3c-9825-87f9722915eb
    suspend: false
    template:
      metadata:
        annotations:
          internal.scylla-operator.scylladb.com/cleanup-token-ring-hash: ring-1
          kubectl.kubernetes.io/last-applied-configuration: |
            {"apiVersion":"scylla.scylladb.com/v1","kind":"ScyllaCluster","metadata":{"annotations":{},"labels":{"app":"scylla","app.kubernetes.io/managed-by":"scylla-operator","app.kubernetes.io/name":"scylla"},"name":"c","namespace":"test-0296"},"spec":{"agentVersion":"3.4.0","datacenter":{"name":"dc","racks":[{"members":2,"name":"a","resources":{"limits":{"cpu":"2","memory":"8Gi"},"requests":{"cpu":"2","memory":"8Gi"}},"storage":{"capacity":"100Gi"}}]},"externalSeeds":["10.0.0.1"],"version":"6.2.2"}}
        labels:
          app: scylla
          app.kubernetes.io/managed-by: scylla-operator
          app.kubernetes.io/name: scylla
          batch.kubernetes.io/controller-uid: b6390fce-749f-4b3c-9825-87f9722915eb
          batch.kubernetes.io/job-name: cleanup-c-dc-a-1
          controller-uid: b6390fce-749f-4b3c-9825-87f9722915eb
          job-name: cleanup-c-dc-a-1
          scylla-operator.scylladb.com/node-job: c-dc-a-1
          scylla-operator.scylladb.com/node-job-type: Cleanup
          scylla-operator.scylladb.com/pod-type: cleanup-job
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
    startTime: "2026-12-31T13:16:16Z"
    terminating: 0
    uncountedTerminatedPods: {}
- apiVersion: v1
  kind: PersistentVolumeClaim
  metadata:
    annotations:
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"scylla.scylladb.com/v1","kind":"ScyllaCluster","metadata":{"annotations":{},"labels":{"app":"scylla","app.kubernetes.io/managed-by":"scylla-operator","app.kubernetes.io/name":"scylla"},"name":"c","namespace":"test-0296"},"spec":{"agentVersion":"3.4.0","datacenter":{"name":"dc","racks":[{"members":2,"name":"a","resources":{"limits":{"cpu":"2","memory":"8Gi"},"requests":{"cpu":"2","memory":"8Gi"}},"storage":{"capacity":"100Gi"}}]},"externalSeeds":["10.0.0.1"],"version":"6.2.2"}}
    creationTimestamp: "2026-12-31T13:16:14Z"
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
    namespace: test-0296
    resourceVersion: "49416"
    uid: d1e68ccf-a649-4bca-8801-89f3ff626931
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
        {"apiVersion":"scylla.scylladb.com/v1","kind":"ScyllaCluster","metadata":{"annotations":{},"labels":{"app":"scylla","app.kubernetes.io/managed-by":"scylla-operator","app.kubernetes.io/name":"scylla"},"name":"c","namespace":"test-0296"},"spec":{"agentVersion":"3.4.0","datacenter":{"name":"dc","racks":[{"members":2,"name":"a","resources":{"limits":{"cpu":"2","memory":"8Gi"},"requests":{"cpu":"2","memory":"8Gi"}},"storage":{"capacity":"100Gi"}}]},"externalSeeds":["10.0.0.1"],"version":"6.2.2"}}
    creationTimestamp: "2026-12-31T13:16:14Z"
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
    namespace: test-0296
    resourceVersion: "49482"
    uid: 4486119c-2c26-4751-b365-240d121a3c3f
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
