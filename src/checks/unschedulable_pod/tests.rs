//! What only a restart, a replace or a drain asks. What a plan asks is tested through the command line.

use serde_json::{Value, json};

use super::*;
use crate::k8s::meta::Id;

const HOSTNAME: &str = "kubernetes.io/hostname";
const REQUIRED: &str = "requiredDuringSchedulingIgnoredDuringExecution";

fn cluster(placement: Value) -> ScyllaCluster {
    let rack = json!({"name": "a", "members": 2, "storage": {"capacity": "1Gi", "storageClassName": "disks"}, "placement": placement});
    ScyllaCluster::new(Id::new("db", "c"), &json!({"spec": {"datacenter": {"name": "dc", "racks": [rack]}}})).unwrap()
}

fn one_to_a_host() -> ScyllaCluster {
    cluster(
        json!({"podAntiAffinity": {REQUIRED: [{"topologyKey": HOSTNAME, "labelSelector": {"matchLabels": {"app": "scylla"}}}]}}),
    )
}

/// The hosts `h0` and `h1`, and the two pods on these, each with a disk of a class that has no provisioner.
fn objects(homes: [&str; 2], reclaim_policy: &str) -> Inventory {
    let mut objects = Inventory::default();
    for host in ["h0", "h1"] {
        objects.insert(Kind::Node, "", json!({"metadata": {"name": host, "labels": {HOSTNAME: host}}}));
    }
    let class = json!({"metadata": {"name": "disks"}, "provisioner": "kubernetes.io/no-provisioner", "volumeBindingMode": "WaitForFirstConsumer"});
    objects.insert(Kind::StorageClass, "", class);
    for (pod, host) in ["c-dc-a-0", "c-dc-a-1"].into_iter().zip(homes) {
        objects.insert(
            Kind::Pod,
            "db",
            json!({"metadata": {"name": pod, "labels": {"app": "scylla"}}, "spec": {"nodeName": host}}),
        );
        objects.insert(
            Kind::PersistentVolumeClaim,
            "db",
            json!({"metadata": {"name": format!("data-{pod}")}, "spec": {"volumeName": pod}}),
        );
        let reach = json!({"nodeSelectorTerms": [{"matchExpressions": [{"key": HOSTNAME, "operator": "In", "values": [host]}]}]});
        let volume = json!({
            "metadata": {"name": pod, "annotations": {"pv.kubernetes.io/provisioned-by": "local-volume-provisioner"}},
            "spec": {
                "storageClassName": "disks", "capacity": {"storage": "1Gi"}, "claimRef": {"name": format!("data-{pod}")},
                "persistentVolumeReclaimPolicy": reclaim_policy, "nodeAffinity": {"required": reach},
            },
        });
        objects.insert(Kind::PersistentVolume, "", volume);
    }
    objects
}

/// Why `c-dc-a-0` finds no host; empty if it does.
fn why(objects: &Inventory, cluster: &ScyllaCluster, volume: VolumeFate, cordoned: &[&str]) -> String {
    let cordoned = cordoned.iter().map(|host| host.to_string()).collect();
    let finding = first_without_a_host(objects, cluster, &[NewPod { rack: "a", pod: "c-dc-a-0", volume }], &cordoned);
    finding.map(|finding| finding.message).unwrap_or_default()
}

#[test]
fn a_replacement_gets_the_old_disk_only_if_that_is_offered_again() {
    let replacing =
        |policy, cordoned| why(&objects(["h0", "h1"], policy), &one_to_a_host(), VolumeFate::Fresh, cordoned);
    assert_eq!(replacing("Delete", &[]), "");
    assert!(replacing("Retain", &[]).contains("h0, for one, can get no volume"));
    assert!(replacing("Delete", &["h0"]).contains("h1, for one, has the pod c-dc-a-1"));
}

#[test]
fn a_pod_that_tolerates_the_cordon_does_not_leave() {
    let (objects, tolerant) =
        (objects(["h0", "h1"], "Delete"), cluster(json!({"tolerations": [{"operator": "Exists"}]})));
    assert!(why(&objects, &tolerant, VolumeFate::Kept, &["h0"]).contains("could be put on the host h0 again"));
    assert_eq!(why(&objects, &tolerant, VolumeFate::Kept, &["h1"]), "");
    assert!(why(&objects, &cluster(json!({})), VolumeFate::Kept, &["h0"]).ends_with("h0, which is cordoned."));
}

#[test]
fn of_two_pods_that_an_anti_affinity_parts_one_keeps_its_volume() {
    let follow = |homes| {
        ["c-dc-a-0", "c-dc-a-1"].map(|pod| volume_can_follow(&objects(homes, "Delete"), &one_to_a_host(), "a", pod))
    };
    assert_eq!(follow(["h0", "h0"]), [true, false]);
    assert_eq!(follow(["h0", "h1"]), [true, true]);
    assert_eq!(follow(["gone", "h1"]), [false, true]);
}
