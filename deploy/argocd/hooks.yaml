# Argo CD's hooks for one ScyllaCluster. Replace the two words in capitals with its name and with an image of
# kubectl-scylla, and put the result beside the cluster's manifest. See docs/unattended.md.
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: CLUSTER-sync-after
  labels:
    app.kubernetes.io/name: kubectl-scylla-hooks
  annotations:
    argocd.argoproj.io/hook: PostSync
    argocd.argoproj.io/sync-wave: "-1"
    argocd.argoproj.io/hook-delete-policy: BeforeHookCreation
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: CLUSTER-sync-before
  labels:
    app.kubernetes.io/name: kubectl-scylla-hooks
  annotations:
    argocd.argoproj.io/hook: PreSync
    argocd.argoproj.io/sync-wave: "-1"
    argocd.argoproj.io/hook-delete-policy: BeforeHookCreation
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: CLUSTER-sync-after
  labels:
    app.kubernetes.io/name: kubectl-scylla-hooks
  annotations:
    argocd.argoproj.io/hook: PostSync
    argocd.argoproj.io/sync-wave: "-1"
    argocd.argoproj.io/hook-delete-policy: BeforeHookCreation
rules:
  - apiGroups: [scylla.scylladb.com]
    resources: [scyllaclusters]
    verbs: [get, list, watch]
  - apiGroups: [scylla.scylladb.com]
    resources: [scylladbdatacenters]
    verbs: [list, watch]
  # Takes back a change of members that waits behind the hold, and makes it one node at a time.
  - apiGroups: [scylla.scylladb.com]
    resources: [scyllaclusters, scylladbdatacenters]
    resourceNames: ["CLUSTER"]
    verbs: [patch]
  - apiGroups: [apps]
    resources: [statefulsets]
    verbs: [get, list, watch, patch]
  - apiGroups: [apps]
    resources: [statefulsets/status]
    verbs: [patch]
  - apiGroups: [apps]
    resources: [controllerrevisions]
    verbs: [list]
  # `patch` adopts a pod, and `delete` repairs one.
  - apiGroups: [""]
    resources: [pods]
    verbs: [list, watch, patch, delete]
  # Asks ScyllaDB which nodes are up.
  - apiGroups: [""]
    resources: [pods/portforward]
    verbs: [get, create]
  - apiGroups: [""]
    resources: [services, persistentvolumeclaims]
    verbs: [list, watch]
  - apiGroups: [batch]
    resources: [jobs]
    verbs: [list, watch]
  - apiGroups: [policy]
    resources: [poddisruptionbudgets]
    verbs: [list, watch]
  - apiGroups: [networking.k8s.io]
    resources: [networkpolicies]
    verbs: [list]
  # `list` tells why a pod is down.
  - apiGroups: [""]
    resources: [events]
    verbs: [list, create]
  # The racks' configuration is read. The journal and the lock are made, and `create` cannot be limited to a name.
  - apiGroups: [""]
    resources: [configmaps]
    verbs: [get, create]
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [create]
  - apiGroups: [""]
    resources: [configmaps]
    resourceNames: [CLUSTER-kubectl-scylla]
    verbs: [patch, delete]
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    resourceNames: [CLUSTER-kubectl-scylla]
    verbs: [get, patch, delete]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: CLUSTER-sync-before
  labels:
    app.kubernetes.io/name: kubectl-scylla-hooks
  annotations:
    argocd.argoproj.io/hook: PreSync
    argocd.argoproj.io/sync-wave: "-1"
    argocd.argoproj.io/hook-delete-policy: BeforeHookCreation
rules:
  - apiGroups: [scylla.scylladb.com]
    resources: [scyllaclusters]
    verbs: [get, list]
  - apiGroups: [scylla.scylladb.com]
    resources: [scylladbdatacenters]
    verbs: [list]
  - apiGroups: [apps]
    resources: [statefulsets, controllerrevisions]
    verbs: [list]
  # The hold. `status` keeps updated pods updated under it.
  - apiGroups: [apps]
    resources: [statefulsets, statefulsets/status]
    verbs: [patch]
  - apiGroups: [""]
    resources: [pods, services, persistentvolumeclaims]
    verbs: [list]
  - apiGroups: [policy]
    resources: [poddisruptionbudgets]
    verbs: [list]
  - apiGroups: [batch]
    resources: [jobs]
    verbs: [list]
  - apiGroups: [""]
    resources: [configmaps]
    resourceNames: [CLUSTER-managed-config, CLUSTER-upgrade-context]
    verbs: [get]
  # What an earlier sync may have left: its Job, its journal and its lock.
  - apiGroups: [batch]
    resources: [jobs]
    resourceNames: [CLUSTER-sync-after]
    verbs: [get, patch]
  - apiGroups: [""]
    resources: [configmaps]
    resourceNames: [CLUSTER-kubectl-scylla]
    verbs: [get, delete]
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    resourceNames: [CLUSTER-kubectl-scylla]
    verbs: [get, delete]
  - apiGroups: [""]
    resources: [events]
    verbs: [create]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: CLUSTER-sync-after
  labels:
    app.kubernetes.io/name: kubectl-scylla-hooks
  annotations:
    argocd.argoproj.io/hook: PostSync
    argocd.argoproj.io/sync-wave: "-1"
    argocd.argoproj.io/hook-delete-policy: BeforeHookCreation
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: CLUSTER-sync-after
subjects:
  - kind: ServiceAccount
    name: CLUSTER-sync-after
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: CLUSTER-sync-before
  labels:
    app.kubernetes.io/name: kubectl-scylla-hooks
  annotations:
    argocd.argoproj.io/hook: PreSync
    argocd.argoproj.io/sync-wave: "-1"
    argocd.argoproj.io/hook-delete-policy: BeforeHookCreation
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: CLUSTER-sync-before
subjects:
  - kind: ServiceAccount
    name: CLUSTER-sync-before
---
apiVersion: batch/v1
kind: Job
metadata:
  name: CLUSTER-sync-after
  labels:
    app.kubernetes.io/name: kubectl-scylla-hooks
  annotations:
    argocd.argoproj.io/hook: PostSync
    argocd.argoproj.io/sync-wave: "0"
    argocd.argoproj.io/hook-delete-policy: BeforeHookCreation
spec:
  backoffLimit: 3
  podFailurePolicy:
    rules:
      # An evicted run pauses, and the next pod resumes it.
      - action: Ignore
        onPodConditions: [{type: DisruptionTarget, status: "True"}]
      # Refused or paused: that is for a person to look at.
      - action: FailJob
        onExitCodes: {operator: In, values: [3, 4]}
  template:
    metadata:
      labels:
        app.kubernetes.io/name: kubectl-scylla-hooks
    spec:
      serviceAccountName: CLUSTER-sync-after
      restartPolicy: Never
      # Time for a pause to take back its last request and hold the racks.
      terminationGracePeriodSeconds: 120
      # As process 1, the plugin would not notice a SIGTERM that comes while it plans.
      shareProcessNamespace: true
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: hook
          image: "IMAGE"
          args:
            - hook
            - after
            - CLUSTER
            - --
          resources:
            requests:
              cpu: 50m
              memory: 128Mi
          terminationMessagePolicy: FallbackToLogsOnError
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: CLUSTER-sync-before
  labels:
    app.kubernetes.io/name: kubectl-scylla-hooks
  annotations:
    argocd.argoproj.io/hook: PreSync
    argocd.argoproj.io/sync-wave: "0"
    argocd.argoproj.io/hook-delete-policy: BeforeHookCreation
spec:
  backoffLimit: 3
  podFailurePolicy:
    rules:
      # An evicted run pauses, and the next pod resumes it.
      - action: Ignore
        onPodConditions: [{type: DisruptionTarget, status: "True"}]
      # Refused or paused: that is for a person to look at.
      - action: FailJob
        onExitCodes: {operator: In, values: [3, 4]}
  template:
    metadata:
      labels:
        app.kubernetes.io/name: kubectl-scylla-hooks
    spec:
      serviceAccountName: CLUSTER-sync-before
      restartPolicy: Never
      # Time for a pause to take back its last request and hold the racks.
      terminationGracePeriodSeconds: 120
      # As process 1, the plugin would not notice a SIGTERM that comes while it plans.
      shareProcessNamespace: true
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: hook
          image: "IMAGE"
          args:
            - hook
            - before
            - CLUSTER
            - --stop-job=CLUSTER-sync-after
          resources:
            requests:
              cpu: 50m
              memory: 128Mi
          terminationMessagePolicy: FallbackToLogsOnError
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
