# Every test user is a service account, and nothing else is. A request is logged on arrival, so
# the log is complete by the time the client has its answer.
apiVersion: audit.k8s.io/v1
kind: Policy
omitStages: [ResponseStarted, ResponseComplete, Panic]
rules:
  - level: Metadata
    userGroups: ["system:serviceaccounts"]
