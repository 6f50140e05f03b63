//! Whether a new pod finds a host beside the other pods.

use serde_json::{Value, json};

use super::{Scenario, case, healthy, incident};

const CANNOT: [&str; 1] = ["error unschedulable-pod"];
const MAY_NOT: [&str; 1] = ["warning unschedulable-pod"];
const ID: &str = "unschedulable-pod";
const HOSTNAME: &str = "kubernetes.io/hostname";
const ZONE: &str = "topology.kubernetes.io/zone";
const REQUIRED: &str = "requiredDuringSchedulingIgnoredDuringExecution";

fn object(kind: &str, name: &str, mut rest: Value) -> Value {
    rest["apiVersion"] = if kind == "StorageClass" { "storage.k8s.io/v1" } else { "v1" }.into();
    rest["kind"] = kind.into();
    rest["metadata"]["name"] = name.into();
    rest
}

fn selecting(key: &str, value: &str) -> Value {
    json!({"nodeSelectorTerms": [{"matchExpressions": [{"key": key, "operator": "In", "values": [value]}]}]})
}

/// `h0` to `h2` are in zone `x`, and later ones in `y`.
fn host(number: u32) -> String {
    let name = format!("h{number}");
    let labels = json!({HOSTNAME: name, ZONE: if number < 3 { "x" } else { "y" }});
    let status = json!({"allocatable": {"cpu": "8", "memory": "32Gi", "pods": "110"}});
    object("Node", &name, json!({"metadata": {"labels": labels}, "status": status})).to_string()
}

/// The three nodes of [`healthy`], of 2 CPUs each, on `h0` to `h2`. Each volume is tied by this label of its host.
fn hosted(hosts: u32, tie: &str) -> Scenario {
    let mut scenario = (0..hosts).fold(healthy(), |scenario, number| scenario.beside(&host(number)));
    for number in 0..3 {
        let (name, host) = (format!("orders-eu-a-{number}"), format!("h{number}"));
        let labels = json!({
            "app": "scylla", "app.kubernetes.io/name": "scylla", "app.kubernetes.io/managed-by": "scylla-operator",
            "scylla/cluster": "orders", "scylla/rack": "a", "scylla/scylla-version": "2025.1.5",
        });
        let containers = [json!({"name": "scylla", "resources": {"limits": {"cpu": "2", "memory": "8Gi"}}})];
        let pod = json!({
            "metadata": {"labels": labels},
            "spec": {"nodeName": host, "containers": containers},
            "status": {"conditions": [{"type": "Ready", "status": "True"}]},
        });
        let reach = selecting(tie, if tie == ZONE { "x" } else { &host });
        let volume =
            json!({"spec": {"claimRef": {"name": format!("data-{name}")}, "nodeAffinity": {"required": reach}}});
        for object in [
            object("Pod", &name, pod),
            object("PersistentVolumeClaim", &format!("data-{name}"), json!({"spec": {"volumeName": name}})),
            object("PersistentVolume", &name, volume),
        ] {
            scenario = scenario.beside(&object.to_string());
        }
    }
    scenario
}

/// The pod `other/guest`, with the label `app: guest`.
fn guest(host: &str, mut spec: Value) -> String {
    spec["nodeName"] = host.into();
    let metadata = json!({"namespace": "other", "labels": {"app": "guest"}});
    object("Pod", &format!("guest-{host}"), json!({"metadata": metadata, "spec": spec})).to_string()
}

fn using(cpu: &str) -> Value {
    json!({"containers": [{"resources": {"requests": {"cpu": cpu}}}]})
}

fn term(kind: &str, key: &str, app: &str, mut more: Value) -> Value {
    more["topologyKey"] = key.into();
    more["labelSelector"] = json!({"matchLabels": {"app": app}});
    json!({kind: {REQUIRED: [more]}})
}

fn placed(scenario: &Scenario, placement: &Value) -> Scenario {
    scenario.desired("        storage:", &format!("        placement: {placement}\n        storage:"))
}

fn one_to_a_host(scenario: &Scenario) -> Scenario {
    let placement = term("podAntiAffinity", HOSTNAME, "scylla", json!({}));
    scenario.both("        storage:", &format!("        placement: {placement}\n        storage:"))
}

fn grown(scenario: &Scenario, members: u32) -> Scenario {
    scenario.desired("members: 3", &format!("members: {members}"))
}

#[test]
fn an_anti_affinity_strands_a_pod_whose_disk_is_on_a_shared_host() {
    let shared = case("anti-affinity-on-shared-host");
    let plan = shared.raises("", CANNOT);
    plan.finds(ID, "shop-eu-a-1 cannot be scheduled: its volume is tied to the host h0, which has the pod shop-eu-a-0");
    plan.finds(ID, "--replace-nodes");
    plan.finds("shared-host", "--replace-nodes");
    shared.desired("scylla/cluster: shop", "scylla/cluster: other").is_harmless("");
    shared.desired("kubernetes.io/hostname", "a-label-that-no-host-has").is_harmless("");
}

#[test]
fn a_larger_pod_needs_what_the_others_leave() {
    let larger = |spec: Value| hosted(3, HOSTNAME).beside(&guest("h1", spec)).desired("8Gi", "16Gi");
    let memory = |amount: &str| json!({"resources": {"requests": {"memory": amount}}});
    let full = larger(json!({"containers": [memory("16Gi")]}));
    full.raises("", CANNOT).finds(ID, "h1, which has too little memory left");
    larger(json!({"containers": [memory("15Gi")]})).is_harmless("");

    let mut sidecar = memory("8Gi");
    larger(json!({"initContainers": [sidecar], "containers": [memory("8Gi")]})).is_harmless("");
    sidecar["restartPolicy"] = "Always".into();
    larger(json!({"initContainers": [sidecar], "containers": [memory("8Gi")]})).raises("", CANNOT);
    larger(json!({"overhead": {"memory": "8Gi"}, "containers": [memory("8Gi")]})).raises("", CANNOT);

    // One that has ended holds nothing, and one of a lower priority makes way.
    let ended =
        guest("h1", json!({"containers": [memory("16Gi")]})).replacen('{', r#"{"status": {"phase": "Succeeded"},"#, 1);
    hosted(3, HOSTNAME).beside(&ended).desired("8Gi", "16Gi").is_harmless("");
    larger(json!({"priority": -1, "containers": [memory("16Gi")]})).is_harmless("");
}

#[test]
fn each_added_pod_takes_room_from_the_next() {
    // Each host has room for two more.
    grown(&hosted(3, HOSTNAME), 9).is_harmless("");
    grown(&hosted(3, HOSTNAME), 10).raises("", MAY_NOT).finds(ID, "orders-eu-a-9 may not be scheduled");
    grown(&one_to_a_host(&hosted(6, HOSTNAME)), 5).is_harmless("");
    grown(&one_to_a_host(&hosted(4, HOSTNAME)), 5).raises("", MAY_NOT).finds(ID, "orders-eu-a-4 may not be scheduled");
}

#[test]
fn nodes_whose_pods_are_not_at_hand_take_room_too() {
    let on = |hosts| (0..hosts).fold(one_to_a_host(&healthy()), |scenario, number| scenario.beside(&host(number)));
    grown(&on(3), 4).raises("", MAY_NOT).finds(ID, "orders-eu-a-3 may not be scheduled");
    grown(&on(5), 4).is_harmless("");
    on(3).restarting().is_harmless("");
}

#[test]
fn a_pod_may_be_put_where_a_later_one_must_go() {
    let rack = |name: &str, placement: Value| {
        let rack = json!({"name": name, "members": 1, "storage": {"capacity": "1Gi"}, "resources": {"limits": {"cpu": 7, "memory": "16Gi"}}, "placement": placement});
        format!("      - {rack}\n")
    };
    let pinned = |host| json!({"nodeAffinity": {REQUIRED: selecting(HOSTNAME, host)}});
    let with = |first: Value| {
        let scenario = hosted(5, HOSTNAME);
        Scenario { desired: scenario.desired.clone() + &rack("b", first) + &rack("c", pinned("h4")), ..scenario }
    };
    let alarms = |scenario: Scenario| {
        scenario.plan("").alarms().into_iter().filter(|alarm| alarm.contains(ID)).collect::<Vec<_>>()
    };
    assert_eq!(alarms(with(json!({}))), MAY_NOT);
    with(json!({})).plan("").finds(ID, "orders-eu-c-0 may not be scheduled: depending on where");
    assert_eq!(alarms(with(pinned("h3"))), super::NO_ALARM);
}

#[test]
fn a_pod_on_a_zonal_volume_can_take_another_host_of_its_zone() {
    let cordoned = |scenario: Scenario| {
        scenario
            .current(
                r#""kind":"Node","metadata":{"labels":{"kubernetes.io/hostname":"h1""#,
                r#""kind":"Node","spec":{"unschedulable":true},"metadata":{"labels":{"kubernetes.io/hostname":"h1""#,
            )
            .restarting()
    };
    assert!(!cordoned(hosted(4, ZONE)).plan("").alarms().iter().any(|alarm| alarm.contains(ID)));
    cordoned(one_to_a_host(&hosted(4, ZONE))).raises("", MAY_NOT).finds(ID, "orders-eu-a-1 may not");
    cordoned(one_to_a_host(&hosted(4, ZONE))).current(r#":"y""#, r#":"x""#).is_harmless("");
}

#[test]
fn a_host_that_is_not_ready_takes_no_pod() {
    let with = |status: &str| {
        let conditions = format!(r#""conditions":[{{"type":"Ready","status":"{status}"}}],"allocatable""#);
        hosted(3, HOSTNAME).current(r#""allocatable""#, &conditions).restarting()
    };
    with("True").is_harmless("");
    with("Unknown").raises("", CANNOT).finds(ID, "which is not Ready");
    placed(&with("Unknown"), &json!({"tolerations": [{"operator": "Exists"}]}))
        .raises("", MAY_NOT)
        .finds(ID, "which is not Ready");
}

#[test]
fn affinities_reach_the_namespaces_that_they_name() {
    let crowded = hosted(4, HOSTNAME).beside(&guest("h1", using("1")));
    let shunning = |more| placed(&crowded, &term("podAntiAffinity", HOSTNAME, "guest", more));
    shunning(json!({})).is_harmless("");
    shunning(json!({"namespaces": ["other"]})).raises("", CANNOT).finds(ID, "has the pod other/guest-h1");
    shunning(json!({"namespaceSelector": {}})).raises("", CANNOT);
    let by_label = shunning(json!({"namespaceSelector": {"matchLabels": {"team": "web"}}}));
    let namespace = |team| object("Namespace", "other", json!({"metadata": {"labels": {"team": team}}})).to_string();
    by_label.beside(&namespace("web")).raises("", CANNOT);
    by_label.beside(&namespace("data")).is_harmless("");

    let seeking = |key| placed(&crowded, &term("podAffinity", key, "guest", json!({"namespaces": ["other"]})));
    seeking(ZONE).is_harmless("");
    seeking(HOSTNAME).raises("", CANNOT).finds(ID, "pod affinity");
    placed(&crowded, &term("podAffinity", HOSTNAME, "guest", json!({"namespaces": ["unread"]}))).is_harmless("");
}

#[test]
fn the_anti_affinity_of_another_pod_keeps_a_node_away() {
    let beside = |host| {
        let affinity = term("podAntiAffinity", ZONE, "scylla", json!({"namespaces": ["default"]}));
        hosted(4, HOSTNAME).beside(&guest(host, json!({"affinity": affinity}))).restarting()
    };
    beside("h0").raises("", CANNOT).finds(ID, "shares its topology.kubernetes.io/zone with the pod other/guest-h0");
    beside("h3").is_harmless("");
}

#[test]
fn the_hosts_network_needs_every_port_that_the_pod_declares() {
    let daemon = case("host-network-port-9100");
    daemon.raises("", MAY_NOT).finds(ID, "port 9100 of its host, which DaemonSet monitoring/host-metrics holds");
    daemon.both("9100", "9101").is_harmless("");
    daemon.both("hostPort: 9100", "protocol: UDP").is_harmless("");
    let dedicated = placed(
        &daemon.desired("      storage:", "        storage:"),
        &json!({"tolerations": [{"key": "dedicated", "operator": "Exists"}]}),
    );
    let dedicated =
        dedicated.desired("        placement:", "      placement:").desired("        storage:", "      storage:");
    dedicated.raises("", MAY_NOT);
    dedicated.both("- operator: Exists", "- {key: spot, operator: Exists}").is_harmless("");
    daemon
        .beside(&host(0).replace(r#""8""#, r#""64""#).replace("32Gi", "512Gi"))
        .raises("", MAY_NOT)
        .finds(ID, "port 9100");

    let holding = |port: u32| {
        hosted(3, HOSTNAME)
            .beside(&guest("h0", json!({"containers": [{"ports": [{"containerPort": 80, "hostPort": port}]}]})))
    };
    holding(10001).restarting().is_harmless("");
    holding(10002).setting("network: {hostNetworking: true}").is_harmless("");
    holding(10001).setting("network: {hostNetworking: true}").raises("", CANNOT).finds(ID, "port 10001");
}

#[test]
fn a_new_node_needs_a_volume_where_it_runs() {
    let class = |mut rest: Value| {
        rest["metadata"] = json!({"annotations": {"storageclass.kubernetes.io/is-default-class": "true"}});
        rest["volumeBindingMode"] = "WaitForFirstConsumer".into();
        one_to_a_host(&hosted(6, HOSTNAME)).beside(&object("StorageClass", "disks", rest).to_string())
    };
    let disk = |host: &str, size: &str| {
        let spec = json!({"storageClassName": "disks", "capacity": {"storage": size}, "nodeAffinity": {"required": selecting(HOSTNAME, host)}});
        object("PersistentVolume", &format!("free-{host}"), json!({"spec": spec})).to_string()
    };
    let by_hand = class(json!({"provisioner": "kubernetes.io/no-provisioner"}));
    grown(&by_hand, 4).raises("", MAY_NOT).finds(ID, "can get no volume of the StorageClass disks");
    grown(&by_hand.beside(&disk("h3", "100Gi")), 4).is_harmless("");
    grown(&by_hand.beside(&disk("h3", "99Gi")), 4).raises("", MAY_NOT);
    grown(&by_hand.beside(&disk("h0", "100Gi")), 4).raises("", MAY_NOT);
    grown(&by_hand.beside(&disk("h3", "100Gi")), 5).raises("", MAY_NOT).finds(ID, "orders-eu-a-4");
    // Bound at once, the claim may get the disk on a host that has a node already.
    let two_disks = grown(&by_hand.beside(&disk("h3", "100Gi")).beside(&disk("h0", "100Gi")), 4);
    two_disks.is_harmless("");
    two_disks.current("WaitForFirstConsumer", "Immediate").raises("", MAY_NOT);

    let only_in = |zone| json!({"provisioner": "csi", "allowedTopologies": [{"matchLabelExpressions": [{"key": ZONE, "values": [zone]}]}]});
    grown(&class(only_in("y")), 4).is_harmless("");
    grown(&class(only_in("x")), 4).raises("", MAY_NOT).finds(ID, "can get no volume");
}

#[test]
fn cleanup_jobs_need_a_host_that_no_node_has() {
    let full = case("cleanup-jobs-anti-affinity");
    full.raises("", MAY_NOT).finds(ID, "each cleanup Job of rack a has the rack's affinity");
    full.beside(&host(4)).is_harmless("");
    full.unchanged().is_harmless("");
}

#[test]
fn the_client_service_selects_cleanup_pods_on_some_operators() {
    let growing = case("cleanup-pods-behind-client-service");
    for release in ["1.16.2", "1.20"] {
        growing
            .raises(&format!("--operator-version {release}"), ["warning cleanup-jobs"])
            .finds("cleanup-jobs", "shop-client");
    }
    growing.is_harmless("--operator-version 1.21");
}

#[test]
fn turning_on_the_cleanup_of_orphaned_nodes_is_a_warning() {
    const ON: &str = "automaticOrphanedNodeCleanup: true";
    healthy().setting(ON).raises("", ["warning orphaned-node-cleanup"]);
    healthy().having(ON).restarting().is_harmless("");
    let created = Scenario { current: "{apiVersion: v1, kind: List, items: []}".into(), ..healthy().setting(ON) };
    created.is_harmless("").finding("orphaned-node-cleanup");

    let one_lost = incident(19).unchanged().setting(ON).raises("", ["warning orphaned-node-cleanup"]);
    one_lost.finds("orphaned-node-cleanup", "It wipes orders-eu-a-2 as soon as it is on.");
    hosted(1, HOSTNAME).setting(ON).raises("", ["error orphaned-node-cleanup"]);
}
