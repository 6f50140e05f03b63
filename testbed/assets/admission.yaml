# The stand-in has no webhook. These are the update rules of the real one that order a change.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: scylla-operator}
spec:
  matchConstraints:
    resourceRules:
      - {apiGroups: [scylla.scylladb.com], apiVersions: [v1], resources: [scyllaclusters], operations: [UPDATE]}
  variables:
    - name: racks
      expression: object.spec.datacenter.?racks.orValue([])
    - name: oldRacks
      expression: oldObject.spec.datacenter.?racks.orValue([])
    - name: removed
      expression: variables.oldRacks.filter(old, !variables.racks.exists(rack, rack.name == old.name))
  validations:
    - message: the datacenter's name can't change
      expression: object.spec.datacenter.name == oldObject.spec.datacenter.name
    - message: a rack's storage can't change
      expression: >-
        variables.oldRacks.all(old, variables.racks.all(rack, rack.name != old.name || rack.?storage == old.?storage))
    - message: a rack can't be removed while it has members
      expression: >-
        variables.removed.all(rack, rack.?members.orValue(0) == 0 &&
          oldObject.?status.?racks[?rack.name].?members.orValue(0) == 0)
    - message: a rack can't be removed while its status is out of date
      expression: >-
        variables.removed.all(rack, !oldObject.?status.?racks[?rack.name].?stale.orValue(false) &&
          oldObject.?status.?observedGeneration.orValue(0) >= oldObject.metadata.generation)
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: scylla-operator}
spec:
  policyName: scylla-operator
  validationActions: [Deny]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: scylla-operator-datacenters}
spec:
  matchConstraints:
    resourceRules:
      - {apiGroups: [scylla.scylladb.com], apiVersions: [v1alpha1], resources: [scylladbdatacenters], operations: [UPDATE]}
  validations:
    - message: a rack's storage can't change
      expression: >-
        oldObject.spec.?racks.orValue([]).all(old, object.spec.?racks.orValue([]).all(rack,
          rack.name != old.name || rack.?scyllaDB.?storage == old.?scyllaDB.?storage))
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: scylla-operator-datacenters}
spec:
  policyName: scylla-operator-datacenters
  validationActions: [Deny]
