apiVersion: v2
name: kubectl-scylla-hooks
description: Hook Jobs that hold a ScyllaCluster before a sync, and step through the change one node at a time after it
version: 0.1.0
appVersion: 0.1.0
# For the Jobs' podFailurePolicy.
kubeVersion: ">=1.26.0-0"
