//! Each object passes through k8s-openapi's type first, which drops any key that Kubernetes does not have.

use k8s_openapi::api::{apps, batch, core, policy, storage};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::json;

use super::pod::Termination;
use super::*;

const TIME: &str = "2026-01-02T03:04:05Z";

fn typed<T: Serialize + DeserializeOwned>(object: Value) -> Value {
    json!(serde_json::from_value::<T>(object).unwrap())
}

#[test]
fn a_pod() {
    let waiting = json!({
        "name": "agent", "ready": false, "state": {"waiting": {"reason": "CrashLoopBackOff"}},
        "lastState": {"terminated": {"exitCode": 137, "reason": "OOMKilled"}},
    });
    let object = typed::<core::v1::Pod>(json!({
        "metadata": {
            "name": "p", "uid": "u", "labels": {"a": "b"}, "annotations": {"c": "d"}, "creationTimestamp": TIME, "deletionTimestamp": TIME,
            "ownerReferences": [{"kind": "Job", "name": "j", "controller": true}],
        },
        "spec": {"nodeName": "h", "containers": [{"name": "scylla", "command": ["run"]}]},
        "status": {
            "podIP": "10.0.0.1", "podIPs": [{"ip": "::1"}],
            "conditions": [{"type": "Ready", "status": "True"}, {"type": "PodScheduled", "status": "False", "reason": "r", "message": "m"}],
            "initContainerStatuses": [{"name": "init", "state": {"terminated": {"exitCode": 1, "reason": "Error"}}}],
            "containerStatuses": [{"name": "scylla", "ready": true, "state": {"running": {"startedAt": TIME}}}, waiting],
        },
    }));
    let pod = Pod::of(&object);
    assert_eq!((pod.name(), pod.uid(), pod.label("a"), pod.annotation("c")), ("p", Some("u"), Some("b"), Some("d")));
    assert_eq!((pod.host(), pod.created_at(), pod.labels().len()), (Some("h"), Some(TIME), 1));
    assert_eq!(Vec::from_iter(pod.addresses()), ["::1", "10.0.0.1"]);
    assert_eq!(pod.command_of("scylla"), &json!(["run"]));
    assert!(pod.reports_ready() && pod.is_terminating() && !pod.is_ready());
    assert_eq!((pod.scheduling_failure(), pod.controller()), (Some(("r", "m")), Some(("Job", "j"))));

    let [init, scylla, agent] = ["init", "scylla", "agent"].map(|name| pod.container(name).unwrap());
    assert_eq!(init.termination(), Some(Termination { code: 1, reason: "Error" }));
    assert!(scylla.is_ready() && scylla.is_running() && scylla.running_since() == Some(TIME));
    assert_eq!(agent.waiting_reason(), Some("CrashLoopBackOff"));
    assert_eq!(agent.last_termination(), Some(Termination { code: 137, reason: "OOMKilled" }));
}

#[test]
fn a_stateful_set_and_its_claim() {
    let claim =
        json!({"spec": {"volumeName": "v", "storageClassName": "fast", "resources": {"requests": {"storage": "2"}}}});
    let object = typed::<apps::v1::StatefulSet>(json!({
        "metadata": {"generation": 8, "ownerReferences": [{"kind": "ScyllaDBDatacenter"}], "managedFields": [{"manager": "m"}]},
        "spec": {
            "replicas": 6, "updateStrategy": {"rollingUpdate": {"partition": 5}},
            "template": {"metadata": {"name": "t"}}, "volumeClaimTemplates": [claim],
        },
        "status": {
            "observedGeneration": 7, "readyReplicas": 4, "availableReplicas": 3, "updatedReplicas": 2, "currentReplicas": 1,
            "currentRevision": "old", "updateRevision": "new",
        },
    }));
    let set = StatefulSet::of(&object);
    assert_eq!(
        [set.replicas(), set.partition(), set.ready(), set.available(), set.updated(), set.current()],
        [6, 5, 4, 3, 2, 1]
    );
    assert_eq!((set.current_revision(), set.update_revision(), set.template().name()), (Some("old"), Some("new"), "t"));
    assert!(set.has_status() && !set.status_is_current() && set.is_owned_by(Kind::ScyllaDBDatacenter));
    assert_eq!(set.managed_fields(), [json!({"manager": "m"})]);
    let claim = set.claim_template().unwrap();
    assert_eq!(
        (claim.volume(), claim.storage_class(), claim.requested_storage()),
        (Some("v"), Some("fast"), Some(2000))
    );
}

#[test]
fn a_service() {
    let object = typed::<core::v1::Service>(json!({
        "spec": {"selector": {"a": "b"}, "clusterIP": "10.0.0.2", "clusterIPs": ["::2"]},
        "status": {"loadBalancer": {"ingress": [{"ip": "10.0.0.3"}]}},
    }));
    let service = Service::of(&object);
    assert_eq!(Vec::from_iter(service.addresses()), ["10.0.0.3", "10.0.0.2", "::2"]);
    assert_eq!((service.cluster_ip(), service.selector().len()), (Some("10.0.0.2"), 1));
}

#[test]
fn a_host_and_a_volume() {
    let object = typed::<core::v1::Node>(json!({
        "spec": {"unschedulable": true, "taints": [{"key": "k", "value": "v", "effect": "NoSchedule"}]},
        "status": {"allocatable": {"cpu": "4"}},
    }));
    let host = Host::of(&object);
    assert!(host.is_cordoned() && host.allocatable("cpu") == Some(4000));
    assert_eq!(Vec::from_iter(host.taints()), [Taint { key: "k", value: "v", effect: "NoSchedule" }]);

    let reach = json!({"nodeSelectorTerms": []});
    let spec = json!({"persistentVolumeReclaimPolicy": "Retain", "nodeAffinity": {"required": reach}});
    let object = typed::<core::v1::PersistentVolume>(json!({"spec": spec}));
    assert_eq!((Volume::of(&object).reclaim_policy(), Volume::of(&object).reach()), (Some("Retain"), &reach));
}

#[test]
fn a_claim_that_grows_and_its_class() {
    let conditions = json!([{"type": "Resizing", "status": "True"}, {"type": "ControllerResizeError", "status": "True", "message": "quota"}]);
    let object = typed::<core::v1::PersistentVolumeClaim>(
        json!({"status": {"capacity": {"storage": "3"}, "conditions": conditions}}),
    );
    assert_eq!((Claim::of(&object).capacity(), Claim::of(&object).resize_report()), (Some(3000), Some("quota")));
    let object = typed::<storage::v1::StorageClass>(json!({"provisioner": "p", "allowVolumeExpansion": true}));
    assert!(StorageClass::of(&object).allows_expansion());
}

#[test]
fn what_tells_whether_a_pod_finds_a_host_and_a_volume() {
    let host =
        |status| typed::<core::v1::Node>(json!({"status": {"conditions": [{"type": "Ready", "status": status}]}}));
    assert!(Host::of(&host("True")).is_ready() && Host::of(&host("Unknown")).is_down());
    assert!(Pod::of(&typed::<core::v1::Pod>(json!({"status": {"phase": "Failed"}}))).has_ended());
    assert!(Claim::of(&typed::<core::v1::PersistentVolumeClaim>(json!({"status": {"phase": "Pending"}}))).is_pending());

    let object = typed::<core::v1::PersistentVolume>(json!({
        "metadata": {"annotations": {"pv.kubernetes.io/provisioned-by": "p"}},
        "spec": {
            "storageClassName": "s", "capacity": {"storage": "2"}, "accessModes": ["ReadOnlyMany"],
            "claimRef": {"namespace": "n", "name": "c"}, "persistentVolumeReclaimPolicy": "Delete",
        },
        "status": {"phase": "Available"},
    }));
    let volume = Volume::of(&object);
    assert_eq!((volume.storage_class(), volume.capacity()), ("s", Some(2000)));
    assert!(volume.is_kept_for("n", "c") && volume.is_deleted_by_a_provisioner());
    assert!(!volume.is_available() && !volume.holds_files_for_one_host());

    let object = typed::<storage::v1::StorageClass>(json!({
        "metadata": {"creationTimestamp": TIME, "annotations": {"storageclass.kubernetes.io/is-default-class": "true"}},
        "provisioner": "kubernetes.io/no-provisioner", "volumeBindingMode": "WaitForFirstConsumer", "allowedTopologies": [{}],
    }));
    let class = StorageClass::of(&object);
    assert!(class.is_default() && class.waits_for_the_pod() && !class.provisions());
    assert_eq!((class.created_at(), class.allowed_topologies().len()), (Some(TIME), 1));
}

#[test]
fn a_job_and_a_budget() {
    assert!(Job::of(&typed::<batch::v1::Job>(json!({"status": {"completionTime": TIME}}))).has_completed());
    let limits = [
        ("maxUnavailable", json!(1), Limit::MaxUnavailable(Amount::Pods(1))),
        ("minAvailable", json!("50%"), Limit::MinAvailable(Amount::Percent(50))),
    ];
    for (key, amount, limit) in limits {
        let object = typed::<policy::v1::PodDisruptionBudget>(json!({
            "metadata": {"generation": 2}, "spec": {key: amount, "selector": {"matchLabels": {"a": "b"}}},
            "status": {"observedGeneration": 2, "disruptionsAllowed": 3},
        }));
        let budget = DisruptionBudget::of(&object);
        assert_eq!((budget.limit(), budget.disruptions_allowed(), budget.selector().is_some()), (limit, Some(3), true));
        assert_eq!(budget.required_labels(), &json!({"a": "b"}));
    }
}
