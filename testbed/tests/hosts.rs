//! Hosts, volumes and host IDs. The stand-in and the real operator must both pass this.

use serde_json::json;
use testbed::{Boot, Json, Namespace, Storage, hosted_cluster, wait_until};

const POD: &str = "c-dc-b-0";
const CLAIM: &str = "data-c-dc-b-0";

#[test]
fn a_node_keeps_its_host_id_with_its_volume_and_is_replaced_when_its_host_dies() {
    let ns = Namespace::on_own_hosts();
    let mut cluster = hosted_cluster(&[("a", 1), ("b", 1)], Storage::Local);
    cluster["spec"]["datacenter"]["racks"][0]["storage"]["storageClassName"] = Storage::Network.class().into();
    ns.roll_out(&cluster);
    let scylla = ns.serve_scylla();
    let (host, host_id) = (ns.host_of(POD), ns.host_id(POD));
    assert_eq!(ns.get("Node", &host).label(testbed::ZONE), Some("b"));

    let larger = json!({"spec": {"resources": {"requests": {"storage": "200Gi"}}}});
    assert_eq!(ns.plane.api().patch("PersistentVolumeClaim", &ns.name, CLAIM, &larger).unwrap_err().code, 403);
    ns.patch("PersistentVolumeClaim", "data-c-dc-a-0", larger);
    wait_until("the volume to grow", || {
        ns.get("PersistentVolumeClaim", "data-c-dc-a-0")["status"]["capacity"]["storage"] == "200Gi"
    });

    // A local volume keeps the pod from every other host.
    ns.hosts().cordon(&host);
    wait_until("the eviction", || ns.evict(POD).is_ok());
    wait_until("the scheduler to refuse", || {
        ns.find("Pod", POD).is_some_and(|pod| pod.condition("PodScheduled")["reason"] == "Unschedulable")
    });
    ns.hosts().uncordon(&host);
    ns.wait_ready(POD, true);
    assert_eq!((ns.host_of(POD), ns.host_id(POD)), (host.clone(), host_id.clone()));

    ns.set_maintenance(POD, true);
    wait_until("the budget to be used up", || ns.get("PodDisruptionBudget", "c")["status"]["disruptionsAllowed"] == 0);
    assert_eq!(ns.evict("c-dc-a-0").unwrap_err().code, 429);
    assert_eq!(scylla.down(), [""; 0]);
    ns.set_maintenance(POD, false);

    ns.hosts().kill(&host);
    assert_eq!(scylla.down(), [host_id.as_str()]);
    let replacing = "internal.scylla-operator.scylladb.com/replacing-node-hostid";
    ns.patch("Service", POD, json!({"metadata": {"labels": {"scylla/replace": "", replacing: host_id}}}));
    ns.delete("PersistentVolumeClaim", CLAIM);
    ns.delete("Pod", POD);
    assert!(ns.get("Pod", POD).is_terminating() && ns.get("PersistentVolumeClaim", CLAIM).is_terminating());
    ns.force_delete(POD);
    wait_until("the replace to end", || ns.get("Service", POD).label("scylla/replace").is_none());
    assert!(ns.host_of(POD) != host && ns.host_id(POD) != host_id);

    // Without the label, an empty volume makes another member.
    let abandoned = ns.host_id(POD);
    ns.delete_claim_of(POD);
    ns.delete("Pod", POD);
    wait_until("the next start", || ns.history().boots.len() == 3);
    ns.wait_ready(POD, true);

    ns.patch("Service", POD, json!({"metadata": {"labels": {"scylla/replace": ""}}}));
    wait_until("the operator's replace to end", || ns.get("Service", POD).label("scylla/replace").is_none());

    assert_eq!(scylla.down(), [abandoned]);

    let history = ns.history();
    assert_eq!(history.boots_of(POD), [Boot::WithData, Boot::Replacement, Boot::NewMember, Boot::Replacement]);
    assert_eq!(history.claims_deleted, [CLAIM; 3]);
    assert_eq!(history.most_down, 1);
}
