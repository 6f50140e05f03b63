apiVersion: v1
items:
- apiVersion: scylla.scylladb.com/v1
  kind: ScyllaCluster
  metadata:
    annotations:
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"scylla.scylladb.com/v1","kind":"ScyllaCluster","metadata":{"annotations":{},"labels":{"app":"scylla","app.kubernetes.io/managed-by":"scylla-operator","app.kubernetes.io/name":"scylla"},"name":"c","namespace":"test-0003"},"spec":{"agentVersion":"3.4.0","datacenter":{"name":"dc","racks":[{"members":2,"name":"a","resources":{"limits":{"cpu":"2","memory":"8Gi"},"requests":{"cpu":"2","memory":"8Gi"}},"storage":{"capacity":"100Gi"}}]},"externalSeeds":["10.0.0.1"],"version":"6.2.2"}}
    creationTimestamp: "2026-12-26T10:04:23Z"
    generation: 1
    labels:
      app: scylla
      app.kubernetes.io/managed-by: scylla-operator
      app.kubernetes.io/name: scylla
    name: c
    namespace: test-0003
    resourceVersion: "432"
    uid: c85ff20e-5a23-4fe2-aa48-cc4aa9b9e02c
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
    - lastTransitionTime: "2026-12-26T10:04:23Z"
      message: ""
      observedGeneration: 1
      reason: AsExpected
      status: "False"
      type: ServiceAccountControllerProgressing
    - lastTransitionTime: "2026-12-26T10:04:23Z"
      message: ""
      observedGeneration: 1
      reason: AsExpected
      status: "False"
      type: ServiceAccountControllerDegraded
    - lastTransitionTime: "2026-12-26T10:04:23Z"
      message: ""
      observedGeneration: 1
      reason: AsExpected
      status: "False"
      type: ConfigControllerProgressing
    - lastTransitionTime: "2026-12-26T10:04:23Z"
      message: ""
      observedGeneration: 1
      reason: AsExpected
      status: "False"
      type: ConfigControllerDegraded
    - lastTransitionTime: "2026-12-26T10:04:24Z"
      message: ""
      observedGeneration: 1
      reason: AsExpected
      status: "False"
      type: StatefulSetControllerProgressing
    - lastTransitionTime: "2026-12-26T10:04:23Z"
      message: ""
      observedGeneration: 1
      reason: AsExpected
      status: "False"
      type: StatefulSetControllerDegraded
    - lastTransitionTime: "2026-12-26T10:04:23Z"
      message: ""
      observedGeneration: 1
      reason: AsExpected
      status: "False"
      type: ServiceControllerProgressing
    - lastTransitionTime: "2026-12-26T10:04:23Z"
      message: ""
      observedGeneration: 1
      reason: AsExpected
      status: "False"
      type: ServiceControllerDegraded
    - lastTransitionTime: "2026-12-26T10:04:23Z"
      message: ""
      observedGeneration: 1
      reason: AsExpected
      status: "False"
      type: PDBControllerProgressing
    - lastTransitionTime: "2026-12-26T10:04:23Z"
      message: ""
      observedGeneration: 1
      reason: AsExpected
      status: "False"
      type: PDBControllerDegraded
    - lastTransitionTime: "2026-12-26T10:04:24Z"
      message: Waiting for Job cleanup-c-dc-a-0 to complete.
      observedGeneration: 1
      reason: WaitingForJobCompletion
      status: "True"
      type: JobControllerProgressing
    - lastTransitionTime: "2026-12-26T10:04:23Z"
      message: ""
      observedGeneration: 1
      reason: AsExpected
      status: "False"
      type: JobControllerDegraded
    - lastTransitionTime: "2026-12-26T10:04:24Z"
      message: ""
      observedGeneration: 1
      reason: AsExpected
      status: "True"
      type: StatefulSetControllerAvailable
    - lastTransitionTime: "2026-12-26T10:04:24Z"
      message: ""
      observedGeneration: 1
      reason: AsExpected
      status: "True"
      type: Available
    - lastTransitionTime: "2026-12-26T10:04:24Z"
      message: Waiting for Job cleanup-c-dc-a-0 to complete.
      observedGeneration: 1
      reason: WaitingForJobCompletion
      status: "True"
      type: Progressing
    - lastTransitionTime: "2026-12-26T10:04:23Z"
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
      internal.scylla-operator.scylladb.com/scylladb-manager-cluster-name-override: test-0003/c
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"scylla.scylladb.com/v1","kind":"ScyllaCluster","metadata":{"annotations":{},"labels":{"app":"scylla","app.kubernetes.io/managed-by":"scylla-operator","app.kubernetes.io/name":"scylla"},"name":"c","namespace":"test-0003"},"spec":{"agentVersion":"3.4.0","datacenter":{"name":"dc","racks":[{"members":2,"name":"a","resources":{"limits":{"cpu":"2","memory":"8Gi"},"requests":{"cpu":"2","memory":"8Gi"}},"storage":{"capacity":"100Gi"}}]},"externalSeeds":["10.0.0.1"],"version":"6.2.2"}}
      scylla-operator.scylladb.com/managed-hash: myFD82WfzQgKV9NHf3qg5obTHpOtCMhDIHbaVg0utnreM1YB+yQAm5lfE3ijzSGeMmbtBxpgyJfSjvDuD4a6Dg==
    creationTimestamp: "2026-12-26T10:04:23Z"
    generation: 1
    labels:
      app: scylla
      app.kubernetes.io/managed-by: scylla-operator
      app.kubernetes.io/name: scylla
      scylla-operator.scylladb.com/register-with-global-scylladb-manager: "true"
      scylla/cluster: c
    name: c
    namespace: test-0003
    ownerReferences:
    - apiVersion: scylla.scylladb.com/v1
      blockOwnerDeletion: true
      controller: true
      kind: ScyllaCluster
      name: c
      uid: c85ff20e-5a23-4fe2-aa48-cc4aa9b9e02c
    resourceVersion: "429"
    uid: b05167e6-565c-4ee6-b2be-d2947a2906a8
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
    - lastTransitionTime: "2026-12-26T10:04:23Z"
      message: ""
      observedGeneration: 1
      reason: AsExpected
      status: "False"
      type: ServiceAccountControllerProgressing
    - lastTransitionTime: "2026-12-26T10:04:23Z"
      message: ""
      observedGeneration: 1
      reason: AsExpected
      status: "False"
      type: ServiceAccountControllerDegraded
    - lastTransitionTime: "2026-12-26T10:04:23Z"
      message: ""
      observedGeneration: 1
      reason: AsExpected
      status: "False"
      type: ConfigControllerProgressing
    - lastTransitionTime: "2026-12-26T10:04:23Z"
      message: ""
      observedGeneration: 1
      reason: AsExpected
      status: "False"
      type: ConfigControllerDegraded
    - lastTransitionTime: "2026-12-26T10:04:24Z"
      message: ""
      observedGeneration: 1
      reason: AsExpected
      status: "False"
      type: StatefulSetControllerProgressing
    - lastTransitionTime: "2026-12-26T10:04:23Z"
      message: ""
      observedGeneration: 1
      reason: AsExpected
      status: "False"
      type: StatefulSetControllerDegraded
    - lastTransitionTime: "2026-12-26T10:04:23Z"
      message: ""
      observedGeneration: 1
      reason: AsExpected
      status: "False"
      type: ServiceControllerProgressing
    - lastTransitionTime: "2026-12-26T10:04:23Z"
      message: ""
      observedGeneration: 1
      reason: AsExpected
      status: "False"
      type: ServiceControllerDegraded
    - lastTransitionTime: "2026-12-26T10:04:23Z"
      message: ""
      observedGeneration: 1
      reason: AsExpected
      status: "False"
      type: PDBControllerProgressing
    - lastTransitionTime: "2026-12-26T10:04:23Z"
      message: ""
      observedGeneration: 1
      reason: AsExpected
      status: "False"
      type: PDBControllerDegraded
    - lastTransitionTime: "2026-12-26T10:04:24Z"
      message: Waiting for Job cleanup-c-dc-a-0 to complete.
      observedGeneration: 1
      reason: WaitingForJobCompletion
      status: "True"
      type: JobControllerProgressing
    - lastTransitionTime: "2026-12-26T10:04:23Z"
      message: ""
      observedGeneration: 1
      reason: AsExpected
      status: "False"
      type: JobControllerDegraded
    - lastTransitionTime: "2026-12-26T10:04:24Z"
      message: ""
      observedGeneration: 1
      reason: AsExpected
      status: "True"
      type: StatefulSetControllerAvailable
    - lastTransitionTime: "2026-12-26T10:04:24Z"
      message: ""
      observedGeneration: 1
      reason: AsExpected
      status: "True"
      type: Available
    - lastTransitionTime: "2026-12-26T10:04:24Z"
      message: Waiting for Job cleanup-c-dc-a-0 to complete.
      observedGeneration: 1
      reason: WaitingForJobCompletion
      status: "True"
      type: Progressing
    - lastTransitionTime: "2026-12-26T10:04:23Z"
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
        {"apiVersion":"scylla.scylladb.com/v1","kind":"ScyllaCluster","metadata":{"annotations":{},"labels":{"app":"scylla","app.kubernetes.io/managed-by":"scylla-operator","app.kubernetes.io/name":"scylla"},"name":"c","namespace":"test-0003"},"spec":{"agentVersion":"3.4.0","datacenter":{"name":"dc","racks":[{"members":2,"name":"a","resources":{"limits":{"cpu":"2","memory":"8Gi"},"requests":{"cpu":"2","memory":"8Gi"}},"storage":{"capacity":"100Gi"}}]},"externalSeeds":["10.0.0.1"],"version":"6.2.2"}}
      scylla-operator.scylladb.com/managed-hash: fFsEtYI5vibLBTESB3trr/WGvTK53DcUr3CNQWdBdYPQWVZdKuqF4NkQACdM3UEFY645aRAPMXPjaf1OYgcMbQ==
    creationTimestamp: "2026-12-26T10:04:23Z"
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
    namespace: test-0003
    ownerReferences:
    - apiVersion: scylla.scylladb.com/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: ScyllaDBDatacenter
      name: c
      uid: b05167e6-565c-4ee6-b2be-d2947a2906a8
    resourceVersion: "416"
    uid: 93ef8571-217c-4934-89d2-8582f302b9d1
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
            {"apiVersion":"scylla.scylladb.com/v1","kind":"ScyllaCluster","metadata":{"annotations":{},"labels":{"app":"scylla","app.kubernetes.io/managed-by":"scylla-operator","app.kubernetes.io/name":"scylla"},"name":"c","namespace":"test-0003"},"spec":{"agentVersion":"3.4.0","datacenter":{"name":"dc","racks":[{"members":2,"name":"a","resources":{"limits":{"cpu":"2","memory":"8Gi"},"requests":{"cpu":"2","memory":"8Gi"}},"storage":{"capacity":"100Gi"}}]},"externalSeeds":["10.0.0.1"],"version":"6.2.2"}}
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
            {"apiVersion":"scylla.scylladb.com/v1","kind":"ScyllaCluster","metadata":{"annotations":{},"labels":{"app":"scylla","app.kubernetes.io/managed-by":"scylla-operator","app.kubernetes.io/name":"scylla"},"name":"c","namespace":"test-0003"},"spec":{"agentVersion":"3.4.0","datacenter":{"name":"dc","racks":[{"members":2,"name":"a","resources":{"limits":{"cpu":"2","memory":"8Gi"},"requests":{"cpu":"2","memory":"8Gi"}},"storage":{"capacity":"100Gi"}}]},"externalSeeds":["10.0.0.1"],"version":"6.2.2"}}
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
    currentRevision: c-dc-a-6ddbc4c785
    observedGeneration: 1
    readyReplicas: 2
    replicas: 2
    updateRevision: c-dc-a-6ddbc4c785
    updatedReplicas: 2
- apiVersion: v1
  kind: Pod
  metadata:
    annotations:
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"scylla.scylladb.com/v1","kind":"ScyllaCluster","metadata":{"annotations":{},"labels":{"app":"scylla","app.kubernetes.io/managed-by":"scylla-operator","app.kubernetes.io/name":"scylla"},"name":"c","namespace":"test-0003"},"spec":{"agentVersion":"3.4.0","datacenter":{"name":"dc","racks":[{"members":2,"name":"a","resources":{"limits":{"cpu":"2","memory":"8Gi"},"requests":{"cpu":"2","memory":"8Gi"}},"storage":{"capacity":"100Gi"}}]},"externalSeeds":["10.0.0.1"],"version":"6.2.2"}}
      prometheus.io/port: "9180"
      prometheus.io/scrape: "true"
      scylla-operator.scylladb.com/inputs-hash: S/1WfpSwxeobu5xqzpz/PX0hXW7jOo/rRhq9UoHaoI/CEx64gCXQWL7441yQ1aomClRFWFo+Pj4ap0jaK2M3kg==
    creationTimestamp: "2026-12-26T10:04:23Z"
    generateName: c-dc-a-
    generation: 1
    labels:
      app: scylla
      app.kubernetes.io/managed-by: scylla-operator
      app.kubernetes.io/name: scylla
      apps.kubernetes.io/pod-index: "0"
      controller-revision-hash: c-dc-a-6ddbc4c785
      scylla-operator.scylladb.com/pod-type: scylladb-node
      scylla/cluster: c
      scylla/datacenter: dc
      scylla/rack: a
      scylla/rack-ordinal: "0"
      scylla/scylla-version: 6.2.2
      statefulset.kubernetes.io/pod-name: c-dc-a-0
    name: c-dc-a-0
    namespace: test-0003
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: StatefulSet
      name: c-dc-a
      uid: 93ef8571-217c-4934-89d2-8582f302b9d1
    resourceVersion: "396"
    uid: f84c49da-0b8c-4fd4-95ec-1c669f155788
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
        name: kube-api-access-zlldp
        readOnly: true
    - image: docker.io/scylladb/scylla-operator:1.21.1
      imagePullPolicy: IfNotPresent
      name: scylladb-api-status-probe
      resources: {}
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
      volumeMounts:
      - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
        name: kube-api-access-zlldp
        readOnly: true
    - image: docker.io/scylladb/scylla-operator:1.21.1
      imagePullPolicy: IfNotPresent
      name: scylladb-ignition
      resources: {}
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
      volumeMounts:
      - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
        name: kube-api-access-zlldp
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
        name: kube-api-access-zlldp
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
        name: kube-api-access-zlldp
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
    - name: kube-api-access-zlldp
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
      lastTransitionTime: "2026-12-26T10:04:18Z"
      status: "True"
      type: ContainersReady
    - lastProbeTime: null
      lastTransitionTime: "2026-12-26T10:04:18Z"
      status: "True"
      type: Ready
    containerStatuses:
    - containerID: testbed://f84c49da-0b8c-4fd4-95ec-1c669f155788-scylla
      image: docker.io/scylladb/scylla:6.2.2
      imageID: ""
      lastState: {}
      name: scylla
      ready: true
      restartCount: 0
      started: true
      state:
        running:
          startedAt: "2026-12-26T10:04:18Z"
    - containerID: testbed://f84c49da-0b8c-4fd4-95ec-1c669f155788-scylladb-api-status-probe
      image: docker.io/scylladb/scylla-operator:1.21.1
      imageID: ""
      lastState: {}
      name: scylladb-api-status-probe
      ready: true
      restartCount: 0
      started: true
      state:
        running:
          startedAt: "2026-12-26T10:04:18Z"
    - containerID: testbed://f84c49da-0b8c-4fd4-95ec-1c669f155788-scylladb-ignition
      image: docker.io/scylladb/scylla-operator:1.21.1
      imageID: ""
      lastState: {}
      name: scylladb-ignition
      ready: true
      restartCount: 0
      started: true
      state:
        running:
          startedAt: "2026-12-26T10:04:18Z"
    - containerID: testbed://f84c49da-0b8c-4fd4-95ec-1c669f155788-scylla-manager-agent
      image: docker.io/scylladb/scylla-manager-agent:3.4.0
      imageID: ""
      lastState: {}
      name: scylla-manager-agent
      ready: true
      restartCount: 0
      started: true
      state:
        running:
          startedAt: "2026-12-26T10:04:18Z"
    phase: Running
    podIP: 10.244.0.9
    podIPs:
    - ip: 10.244.0.9
    qosClass: Burstable
- apiVersion: v1
  kind: Pod
  metadata:
    annotations:
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"scylla.scylladb.com/v1","kind":"ScyllaCluster","metadata":{"annotations":{},"labels":{"app":"scylla","app.kubernetes.io/managed-by":"scylla-operator","app.kubernetes.io/name":"scylla"},"name":"c","namespace":"test-0003"},"spec":{"agentVersion":"3.4.0","datacenter":{"name":"dc","racks":[{"members":2,"name":"a","resources":{"limits":{"cpu":"2","memory":"8Gi"},"requests":{"cpu":"2","memory":"8Gi"}},"storage":{"capacity":"100Gi"}}]},"externalSeeds":["10.0.0.1"],"version":"6.2.2"}}
      prometheus.io/port: "9180"
      prometheus.io/scrape: "true"
      scylla-operator.scylladb.com/inputs-hash: S/1WfpSwxeobu5xqzpz/PX0hXW7jOo/rRhq9UoHaoI/CEx64gCXQWL7441yQ1aomClRFWFo+Pj4ap0jaK2M3kg==
    creationTimestamp: "2026-12-26T10:04:23Z"
    generateName: c-dc-a-
    generation: 1
    labels:
      app: scylla
      app.kubernetes.io/managed-by: scylla-operator
      app.kubernetes.io/name: scylla
      apps.kubernetes.io/pod-index: "1"
      controller-revision-hash: c-dc-a-6ddbc4c785
      scylla-operator.scylladb.com/pod-type: scylladb-node
      scylla/cluster: c
      scylla/datacenter: dc
      scylla/rack: a
      scylla/rack-ordinal: "0"
      scylla/scylla-version: 6.2.2
      statefulset.kubernetes.io/pod-name: c-dc-a-1
    name: c-dc-a-1
    namespace: test-0003
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: StatefulSet
      name: c-dc-a
      uid: 93ef8571-217c-4934-89d2-8582f302b9d1
    resourceVersion: "412"
    uid: c269ffd7-f599-4368-a220-a079e4776423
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
        name: kube-api-access-9sznk
        readOnly: true
    - image: docker.io/scylladb/scylla-operator:1.21.1
      imagePullPolicy: IfNotPresent
      name: scylladb-api-status-probe
      resources: {}
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
      volumeMounts:
      - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
        name: kube-api-access-9sznk
        readOnly: true
    - image: docker.io/scylladb/scylla-operator:1.21.1
      imagePullPolicy: IfNotPresent
      name: scylladb-ignition
      resources: {}
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
      volumeMounts:
      - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
        name: kube-api-access-9sznk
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
        name: kube-api-access-9sznk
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
        name: kube-api-access-9sznk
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
    - name: kube-api-access-9sznk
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
      lastTransitionTime: "2026-12-26T10:04:18Z"
      status: "True"
      type: ContainersReady
    - lastProbeTime: null
      lastTransitionTime: "2026-12-26T10:04:18Z"
      status: "True"
      type: Ready
    containerStatuses:
    - containerID: testbed://c269ffd7-f599-4368-a220-a079e4776423-scylla
      image: docker.io/scylladb/scylla:6.2.2
      imageID: ""
      lastState: {}
      name: scylla
      ready: true
      restartCount: 0
      started: true
      state:
        running:
          startedAt: "2026-12-26T10:04:18Z"
    - containerID: testbed://c269ffd7-f599-4368-a220-a079e4776423-scylladb-api-status-probe
      image: docker.io/scylladb/scylla-operator:1.21.1
      imageID: ""
      lastState: {}
      name: scylladb-api-status-probe
      ready: true
      restartCount: 0
      started: true
      state:
        running:
          startedAt: "2026-12-26T10:04:18Z"
    - containerID: testbed://c269ffd7-f599-4368-a220-a079e4776423-scylladb-ignition
      image: docker.io/scylladb/scylla-operator:1.21.1
      imageID: ""
      lastState: {}
      name: scylladb-ignition
      ready: true
      restartCount: 0
      started: true
      state:
        running:
          startedAt: "2026-12-26T10:04:18Z"
    - containerID: testbed://c269ffd7-f599-4368-a220-a079e4776423-scylla-manager-agent
      image: docker.io/scylladb/scylla-manager-agent:3.4.0
      imageID: ""
      lastState: {}
      name: scylla-manager-agent
      ready: true
      restartCount: 0
      started: true
      state:
        running:
          startedAt: "2026-12-26T10:04:18Z"
    phase: Running
    podIP: 10.244.0.10
    podIPs:
    - ip: 10.244.0.10
    qosClass: Burstable
- apiVersion: v1
  kind: Pod
  metadata:
    annotations:
      internal.scylla-operator.scylladb.com/cleanup-token-ring-hash: ring-1
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"scylla.scylladb.com/v1","kind":"ScyllaCluster","metadata":{"annotations":{},"labels":{"app":"scylla","app.kubernetes.io/managed-by":"scylla-operator","app.kubernetes.io/name":"scylla"},"name":"c","namespace":"test-0003"},"spec":{"agentVersion":"3.4.0","datacenter":{"name":"dc","racks":[{"members":2,"name":"a","resources":{"limits":{"cpu":"2","memory":"8Gi"},"requests":{"cpu":"2","memory":"8Gi"}},"storage":{"capacity":"100Gi"}}]},"externalSeeds":["10.0.0.1"],"version":"6.2.2"}}
    creationTimestamp: "2026-12-26T10:04:24Z"
    finalizers:
    - batch.kubernetes.io/job-tracking
    generateName: cleanup-c-dc-a-0-
    generation: 1
    labels:
      app: scylla
      app.kubernetes.io/managed-by: scylla-operator
      app.kubernetes.io/name: scylla
      batch.kubernetes.io/controller-uid: c12cfa51-6757-4392-b41d-87fe2c81ac1d
      batch.kubernetes.io/job-name: cleanup-c-dc-a-0
      controller-uid: c12cfa51-6757-4392-b41d-87fe2c81ac1d
      job-name: cleanup-c-dc-a-0
      scylla-operator.scylladb.com/node-job: c-dc-a-0
      scylla-operator.scylladb.com/node-job-type: Cleanup
      scylla-operator.scylladb.com/pod-type: cleanup-job
      scylla/cluster: c
    name: cleanup-c-dc-a-0-9ckwv
    namespace: test-0003
    ownerReferences:
    - apiVersion: batch/v1
      blockOwnerDeletion: true
      controller: true
      kind: Job
      name: cleanup-c-dc-a-0
      uid: c12cfa51-6757-4392-b41d-87fe2c81ac1d
    resourceVersion: "433"
    uid: d60d781b-7bd1-4d4e-9ff7-16ed52557b9d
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
        name: kube-api-access-dwdb9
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
    - name: kube-api-access-dwdb9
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
      lastTransitionTime: "2026-12-26T10:04:24Z"
      status: "True"
      type: ContainersReady
    - lastProbeTime: null
      lastTransitionTime: "2026-12-26T10:04:24Z"
      status: "True"
      type: Ready
    containerStatuses:
    - containerID: testbed://d60d781b-7bd1-4d4e-9ff7-16ed52557b9d-cleanup
      image: docker.io/scylladb/scylla-operator:1.21.1
      imageID: ""
      lastState: {}
      name: cleanup
      ready: true
      restartCount: 0
      started: true
      state:
        running:
          startedAt: "2026-12-26T10:04:24Z"
    phase: Running
    podIP: 10.244.0.11
    podIPs:
    - ip: 10.244.0.11
    qosClass: BestEffort
- apiVersion: v1
  kind: Pod
  metadata:
    annotations:
      internal.scylla-operator.scylladb.com/cleanup-token-ring-hash: ring-1
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"scylla.scylladb.com/v1","kind":"ScyllaCluster","metadata":{"annotations":{},"labels":{"app":"scylla","app.kubernetes.io/managed-by":"scylla-operator","app.kubernetes.io/name":"scylla"},"name":"c","namespace":"test-0003"},"spec":{"agentVersion":"3.4.0","datacenter":{"name":"dc","racks":[{"members":2,"name":"a","resources":{"limits":{"cpu":"2","memory":"8Gi"},"requests":{"cpu":"2","memory":"8Gi"}},"storage":{"capacity":"100Gi"}}]},"externalSeeds":["10.0.0.1"],"version":"6.2.2"}}
    creationTimestamp: "2026-12-26T10:04:24Z"
    finalizers:
    - batch.kubernetes.io/job-tracking
    generateName: cleanup-c-dc-a-1-
    generation: 1
    labels:
      app: scylla
      app.kubernetes.io/managed-by: scylla-operator
      app.kubernetes.io/name: scylla
      batch.kubernetes.io/controller-uid: eba7ceeb-7547-4d1e-88d1-c0b87f4bda67
      batch.kubernetes.io/job-name: cleanup-c-dc-a-1
      controller-uid: eba7ceeb-7547-4d1e-88d1-c0b87f4bda67
      job-name: cleanup-c-dc-a-1
      scylla-operator.scylladb.com/node-job: c-dc-a-1
      scylla-operator.scylladb.com/node-job-type: Cleanup
      scylla-operator.scylladb.com/pod-type: cleanup-job
      scylla/cluster: c
    name: cleanup-c-dc-a-1-82cjc
    namespace: test-0003
    ownerReferences:
    - apiVersion: batch/v1
      blockOwnerDeletion: true
      controller: true
      kind: Job
      name: cleanup-c-dc-a-1
      uid: eba7ceeb-7547-4d1e-88d1-c0b87f4bda67
    resourceVersion: "434"
    uid: 71840d7a-add0-45d5-9a35-14695f548f0f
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
        name: kube-api-access-4dnqp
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
    - name: kube-api-access-4dnqp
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
      lastTransitionTime: "2026-12-26T10:04:24Z"
      status: "True"
      type: ContainersReady
    - lastProbeTime: null
      lastTransitionTime: "2026-12-26T10:04:24Z"
      status: "True"
      type: Ready
    containerStatuses:
    - containerID: testbed://71840d7a-add0-45d5-9a35-14695f548f0f-cleanup
      image: docker.io/scylladb/scylla-operator:1.21.1
      imageID: ""
      lastState: {}
      name: cleanup
      ready: true
      restartCount: 0
      started: true
      state:
        running:
          startedAt: "2026-12-26T10:04:24Z"
    phase: Running
    podIP: 10.244.0.12
    podIPs:
    - ip: 10.244.0.12
    qosClass: BestEffort
- apiVersion: v1
  kind: Service
  metadata:
    annotations:
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"scylla.scylladb.com/v1","kind":"ScyllaCluster","metadata":{"annotations":{},"labels":{"app":"scylla","app.kubernetes.io/managed-by":"scylla-operator","app.kubernetes.io/name":"scylla"},"name":"c","namespace":"test-0003"},"spec":{"agentVersion":"3.4.0","datacenter":{"name":"dc","racks":[{"members":2,"name":"a","resources":{"limits":{"cpu":"2","memory":"8Gi"},"requests":{"cpu":"2","memory":"8Gi"}},"storage":{"capacity":"100Gi"}}]},"externalSeeds":["10.0.0.1"],"version":"6.2.2"}}
      scylla-operator.scylladb.com/managed-hash: YNS7Q0MOT2uBCeKmET2pjEjylGXGbA2OYXJqAU/AdWIyHQY0eQIXvOjlkO1GV7I5HWzbsuXQjZI7YGqsSn90/g==
    creationTimestamp: "2026-12-26T10:04:23Z"
    labels:
      app: scylla
      app.kubernetes.io/managed-by: scylla-operator
      app.kubernetes.io/name: scylla
      scylla-operator.scylladb.com/scylla-service-type: identity
      scylla/cluster: c
    name: c-client
    namespace: test-0003
    ownerReferences:
    - apiVersion: scylla.scylladb.com/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: ScyllaDBDatacenter
      name: c
      uid: b05167e6-565c-4ee6-b2be-d2947a2906a8
    resourceVersion: "375"
    uid: 87d06876-139f-4151-9b3b-052372c0814e
  spec:
    clusterIP: 10.96.165.244
    clusterIPs:
    - 10.96.165.244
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
      internal.scylla-operator.scylladb.com/host-id: 4e805336-1e18-46b4-84e5-70c9ae8b10b1
      internal.scylla-operator.scylladb.com/last-cleaned-up-token-ring-hash: ring-0
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"scylla.scylladb.com/v1","kind":"ScyllaCluster","metadata":{"annotations":{},"labels":{"app":"scylla","app.kubernetes.io/managed-by":"scylla-operator","app.kubernetes.io/name":"scylla"},"name":"c","namespace":"test-0003"},"spec":{"agentVersion":"3.4.0","datacenter":{"name":"dc","racks":[{"members":2,"name":"a","resources":{"limits":{"cpu":"2","memory":"8Gi"},"requests":{"cpu":"2","memory":"8Gi"}},"storage":{"capacity":"100Gi"}}]},"externalSeeds":["10.0.0.1"],"version":"6.2.2"}}
      scylla-operator.scylladb.com/managed-hash: XB+xA6auYdBOht8W6TPCNSfjLCeMeJ6Da4mEChQQkMd6kTwdWB3rMUlDw3VJrBbjHO9IAd/u/uKV9wp3/CMbuQ==
    creationTimestamp: "2026-12-26T10:04:23Z"
    labels:
      app: scylla
      app.kubernetes.io/managed-by: scylla-operator
      app.kubernetes.io/name: scylla
      scylla-operator.scylladb.com/scylla-service-type: member
      scylla/cluster: c
      scylla/datacenter: dc
      scylla/rack: a
    name: c-dc-a-0
    namespace: test-0003
    ownerReferences:
    - apiVersion: scylla.scylladb.com/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: ScyllaDBDatacenter
      name: c
      uid: b05167e6-565c-4ee6-b2be-d2947a2906a8
    resourceVersion: "420"
    uid: 4e805336-1e18-46b4-84e5-70c9ae8b10b1
  spec:
    clusterIP: 10.96.92.226
    clusterIPs:
    - 10.96.92.226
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
      internal.scylla-operator.scylladb.com/host-id: 920ad034-fde8-4878-aa74-f9750f68440b
      internal.scylla-operator.scylladb.com/last-cleaned-up-token-ring-hash: ring-0
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"scylla.scylladb.com/v1","kind":"ScyllaCluster","metadata":{"annotations":{},"labels":{"app":"scylla","app.kubernetes.io/managed-by":"scylla-operator","app.kubernetes.io/name":"scylla"},"name":"c","namespace":"test-0003"},"spec":{"agentVersion":"3.4.0","datacenter":{"name":"dc","racks":[{"members":2,"name":"a","resources":{"limits":{"cpu":"2","memory":"8Gi"},"requests":{"cpu":"2","memory":"8Gi"}},"storage":{"capacity":"100Gi"}}]},"externalSeeds":["10.0.0.1"],"version":"6.2.2"}}
      scylla-operator.scylladb.com/managed-hash: 4f4isXMnLNwiuwucAvahavP/H4/M3krHER+fcyu/knb99EC/kIDJXlwnXm4ok9zSim3+zVnjNFBrpMisTgaFvQ==
    creationTimestamp: "2026-12-26T10:04:23Z"
    labels:
      app: scylla
      app.kubernetes.io/managed-by: scylla-operator
      app.kubernetes.io/name: scylla
      scylla-operator.scylladb.com/scylla-service-type: member
      scylla/cluster: c
      scylla/datacenter: dc
      scylla/rack: a
    name: c-dc-a-1
    namespace: test-0003
    ownerReferences:
    - apiVersion: scylla.scylladb.com/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: ScyllaDBDatacenter
      name: c
      uid: b05167e6-565c-4ee6-b2be-d2947a2906a8
    resourceVersion: "421"
    uid: 920ad034-fde8-4878-aa74-f9750f68440b
  spec:
    clusterIP: 10.96.20.231
    clusterIPs:
    - 10.96.20.231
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
        {"apiVersion":"scylla.scylladb.com/v1","kind":"ScyllaCluster","metadata":{"annotations":{},"labels":{"app":"scylla","app.kubernetes.io/managed-by":"scylla-operator","app.kubernetes.io/name":"scylla"},"name":"c","namespace":"test-0003"},"spec":{"agentVersion":"3.4.0","datacenter":{"name":"dc","racks":[{"members":2,"name":"a","resources":{"limits":{"cpu":"2","memory":"8Gi"},"requests":{"cpu":"2","memory":"8Gi"}},"storage":{"capacity":"100Gi"}}]},"externalSeeds":["10.0.0.1"],"version":"6.2.2"}}
      scylla-operator.scylladb.com/managed-hash: KTOKgN29t5XsuWtdw8/bxMFyocP17sbwRI4FQEE1OtDkJfcYHGGQvbVlq70rmj1sCeLOb5JkKMSIhO+0ivdgJg==
    creationTimestamp: "2026-12-26T10:04:23Z"
    generation: 1
    labels:
      app: scylla
      app.kubernetes.io/managed-by: scylla-operator
      app.kubernetes.io/name: scylla
      scylla/cluster: c
    name: c
    namespace: test-0003
    ownerReferences:
    - apiVersion: scylla.scylladb.com/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: ScyllaDBDatacenter
      name: c
      uid: b05167e6-565c-4ee6-b2be-d2947a2906a8
    resourceVersion: "414"
    uid: f5c6bf51-ed5d-42ae-a481-efdadba61de5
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
        {"apiVersion":"scylla.scylladb.com/v1","kind":"ScyllaCluster","metadata":{"annotations":{},"labels":{"app":"scylla","app.kubernetes.io/managed-by":"scylla-operator","app.kubernetes.io/name":"scylla"},"name":"c","namespace":"test-0003"},"spec":{"agentVersion":"3.4.0","datacenter":{"name":"dc","racks":[{"members":2,"name":"a","resources":{"limits":{"cpu":"2","memory":"8Gi"},"requests":{"cpu":"2","memory":"8Gi"}},"storage":{"capacity":"100Gi"}}]},"externalSeeds":["10.0.0.1"],"version":"6.2.2"}}
      scylla-operator.scylladb.com/managed-hash: ZXm5xptPQlthogl3x2QhdR/NFm6BHKLCLFNLUoSrXd2GJeDayx9ctlguiRWGnKAP1bHUTrTu5eNSZM98cCa99g==
    creationTimestamp: "2026-12-26T10:04:24Z"
    generation: 1
    labels:
      app: scylla
      app.kubernetes.io/managed-by: scylla-operator
      app.kubernetes.io/name: scylla
      scylla-operator.scylladb.com/node-job: c-dc-a-0
      scylla-operator.scylladb.com/node-job-type: Cleanup
      scylla/cluster: c
    name: cleanup-c-dc-a-0
    namespace: test-0003
    ownerReferences:
    - apiVersion: scylla.scylladb.com/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: ScyllaDBDatacenter
      name: c
      uid: b05167e6-565c-4ee6-b2be-d2947a2906a8
    resourceVersion: "428"
    uid: c12cfa51-6757-4392-b41d-87fe2c81ac1d
  spec:
    backoffLimit: 6
    completionMode: NonIndexed
    completions: 1
    manualSelector: false
    parallelism: 1
    podReplacementPolicy: TerminatingOrFailed
    selector:
      matchLabels:
        batch.kubernetes.io/controller-uid: c12cfa51-6757-4392-b41d-87fe2c81ac1d
    suspend: false
    template:
      metadata:
        annotations:
          internal.scylla-operator.scylladb.com/cleanup-token-ring-hash: ring-1
          kubectl.kubernetes.io/last-applied-configuration: |
            {"apiVersion":"scylla.scylladb.com/v1","kind":"ScyllaCluster","metadata":{"annotations":{},"labels":{"app":"scylla","app.kubernetes.io/managed-by":"scylla-operator","app.kubernetes.io/name":"scylla"},"name":"c","namespace":"test-0003"},"spec":{"agentVersion":"3.4.0","datacenter":{"name":"dc","racks":[{"members":2,"name":"a","resources":{"limits":{"cpu":"2","memory":"8Gi"},"requests":{"cpu":"2","memory":"8Gi"}},"storage":{"capacity":"100Gi"}}]},"externalSeeds":["10.0.0.1"],"version":"6.2.2"}}
        labels:
          app: scylla
          app.kubernetes.io/managed-by: scylla-operator
          app.kubernetes.io/name: scylla
          batch.kubernetes.io/controller-uid: c12cfa51-6757-4392-b41d-87fe2c81ac1d
          batch.kubernetes.io/job-name: cleanup-c-dc-a-0
          controller-uid: c12cfa51-6757-4392-b41d-87fe2c81ac1d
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
    ready: 0
    startTime: "2026-12-26T10:04:24Z"
    terminating: 0
    uncountedTerminatedPods: {}
- apiVersion: batch/v1
  kind: Job
  metadata:
    annotations:
      internal.scylla-operator.scylladb.com/cleanup-token-ring-hash: ring-1
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"scylla.scylladb.com/v1","kind":"ScyllaCluster","metadata":{"annotations":{},"labels":{"app":"scylla","app.kubernetes.io/managed-by":"scylla-operator","app.kubernetes.io/name":"scylla"},"name":"c","namespace":"test-0003"},"spec":{"agentVersion":"3.4.0","datacenter":{"name":"dc","racks":[{"members":2,"name":"a","resources":{"limits":{"cpu":"2","memory":"8Gi"},"requests":{"cpu":"2","memory":"8Gi"}},"storage":{"capacity":"100Gi"}}]},"externalSeeds":["10.0.0.1"],"version":"6.2.2"}}
      scylla-operator.scylladb.com/managed-hash: Zah+HI0vS9SXXO4KUOFsm8jsvzcHvx8ANFJ1Yxnwi3pfxms7pbkMwWHEAOfZedzimEcDT7xJwX1YBLJaobzBWw==
    creationTimestamp: "2026-12-26T10:04:24Z"
    generation: 1
    labels:
      app: scylla
      app.kubernetes.io/managed-by: scylla-operator
      app.kubernetes.io/name: scylla
      scylla-operator.scylladb.com/node-job: c-dc-a-1
      scylla-operator.scylladb.com/node-job-type: Cleanup
      scylla/cluster: c
    name: cleanup-c-dc-a-1
    namespace: test-0003
    ownerReferences:
    - apiVersion: scylla.scylladb.com/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: ScyllaDBDatacenter
      name: c
      uid: b05167e6-565c-4ee6-b2be-d2947a2906a8
    resourceVersion: "431"
    uid: eba7ceeb-7547-4d1e-88d1-c0b87f4bda67
  spec:
    backoffLimit: 6
    completionMode: NonIndexed
    completions: 1
    manualSelector: false
    parallelism: 1
    podReplacementPolicy: TerminatingOrFailed
    selector:
      matchLabels:
        batch.kubernetes.io/controller-uid: eba7ceeb-7547-4d1e-88d1-c0b87f4bda67
    suspend: false
    template:
      metadata:
        annotations:
          internal.scylla-operator.scylladb.com/cleanup-token-ring-hash: ring-1
          kubectl.kubernetes.io/last-applied-configuration: |
            {"apiVersion":"scylla.scylladb.com/v1","kind":"ScyllaCluster","metadata":{"annotations":{},"labels":{"app":"scylla","app.kubernetes.io/managed-by":"scylla-operator","app.kubernetes.io/name":"scylla"},"name":"c","namespace":"test-0003"},"spec":{"agentVersion":"3.4.0","datacenter":{"name":"dc","racks":[{"members":2,"name":"a","resources":{"limits":{"cpu":"2","memory":"8Gi"},"requests":{"cpu":"2","memory":"8Gi"}},"storage":{"capacity":"100Gi"}}]},"externalSeeds":["10.0.0.1"],"version":"6.2.2"}}
        labels:
          app: scylla
          app.kubernetes.io/managed-by: scylla-operator
          app.kubernetes.io/name: scylla
          batch.kubernetes.io/controller-uid: eba7ceeb-7547-4d1e-88d1-c0b87f4bda67
          batch.kubernetes.io/job-name: cleanup-c-dc-a-1
          controller-uid: eba7ceeb-7547-4d1e-88d1-c0b87f4bda67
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
    ready: 0
    startTime: "2026-12-26T10:04:24Z"
    terminating: 0
    uncountedTerminatedPods: {}
- apiVersion: v1
  kind: PersistentVolumeClaim
  metadata:
    annotations:
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"scylla.scylladb.com/v1","kind":"ScyllaCluster","metadata":{"annotations":{},"labels":{"app":"scylla","app.kubernetes.io/managed-by":"scylla-operator","app.kubernetes.io/name":"scylla"},"name":"c","namespace":"test-0003"},"spec":{"agentVersion":"3.4.0","datacenter":{"name":"dc","racks":[{"members":2,"name":"a","resources":{"limits":{"cpu":"2","memory":"8Gi"},"requests":{"cpu":"2","memory":"8Gi"}},"storage":{"capacity":"100Gi"}}]},"externalSeeds":["10.0.0.1"],"version":"6.2.2"}}
    creationTimestamp: "2026-12-26T10:04:23Z"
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
    namespace: test-0003
    resourceVersion: "376"
    uid: c8c2d6ed-4b09-4e79-9d24-f18491d61cee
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
        {"apiVersion":"scylla.scylladb.com/v1","kind":"ScyllaCluster","metadata":{"annotations":{},"labels":{"app":"scylla","app.kubernetes.io/managed-by":"scylla-operator","app.kubernetes.io/name":"scylla"},"name":"c","namespace":"test-0003"},"spec":{"agentVersion":"3.4.0","datacenter":{"name":"dc","racks":[{"members":2,"name":"a","resources":{"limits":{"cpu":"2","memory":"8Gi"},"requests":{"cpu":"2","memory":"8Gi"}},"storage":{"capacity":"100Gi"}}]},"externalSeeds":["10.0.0.1"],"version":"6.2.2"}}
    creationTimestamp: "2026-12-26T10:04:23Z"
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
    namespace: test-0003
    resourceVersion: "401"
    uid: 98ce2ace-002e-4844-b91d-3fe544dcf122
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
