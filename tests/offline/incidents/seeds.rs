//! External seeds that have gone stale, or are about to.

use serde_json::json;

use super::database::{Site, keyspace, plan, site};
use super::{NO_ALARM, ids};
use crate::common::Plan;
use crate::project::Project;

const ID: &str = "stale-seeds";

fn eu() -> Site {
    site("eu", 3).at("10.1.0")
}

/// Datacenter `us` is created beside `eu`.
pub fn joining(eu: &Site, seeds: &[&str], flags: &str) -> Plan {
    plan(&[eu], &[&site("us", 3).seeds(seeds)], "", &format!("--multi-dc {flags}"))
}

#[track_caller]
fn says_nothing(plan: Plan) {
    assert!(!ids(&plan).contains(&ID), "{:#}", plan["findings"]);
}

#[test]
fn the_founding_incident_is_a_warning_and_its_cure_passes() {
    let us = site("us", 2).at("10.2.0").seeds(&["10.1.9.1", "10.1.9.2"]);
    for operator in ["1.11", "1.21"] {
        let flags = format!("--multi-dc --route safe --rf 2 --operator-version {operator}");
        let version = if operator == "1.11" { "5.2.9" } else { "2025.4.2" };
        let (eu, us) = (eu().version(version), us.version(version));
        let stale = plan(&[&eu, &us], &[&us.members(3)], "", &flags);
        assert_eq!(stale.finding(ID)["severity"], "warning");
        stale.finds(ID, "10.1.9.1 and 10.1.9.2. shop-us-a-2 can join only through");
        stale.finds(ID, "up now: 10.1.0.1, 10.1.0.2, 10.1.0.3.");

        let cure = plan(&[&eu, &us], &[&us.members(3).seeds(&["10.1.0.1", "10.1.0.2"])], "", &flags);
        assert_eq!((&cure["passes"], cure.steps("safe")), (&json!(true), vec!["add shop-us-a-2".to_owned()]));
        says_nothing(cure);
    }
}

#[test]
fn stale_seeds_do_not_concern_a_change_in_which_no_node_joins() {
    let us = site("us", 3).at("10.2.0").seeds(&["10.1.9.1"]);
    says_nothing(plan(&[&eu(), &us], &[&us.restarted()], "", "--multi-dc"));
    // The first datacenter needs none.
    says_nothing(plan(&[&eu(), &us], &[&eu().members(4)], "", "--multi-dc"));
}

#[test]
fn the_first_node_of_a_datacenter_needs_a_live_seed() {
    for route in ["--route direct", "--route safe"] {
        let dead = joining(&eu(), &["10.1.9.1"], route);
        assert_eq!(dead.alarms(), ["error stale-seeds"]);
        dead.finds(ID, "shop-us-a-0 has no other seed, and cannot join");
        let none = joining(&eu(), &[], route);
        assert_eq!(none.alarms(), ["error stale-seeds"]);
        none.finds(ID, "founds a database of its own");
        assert_eq!(joining(&eu(), &["10.1.0.2"], route).alarms(), NO_ALARM);
    }
    let one_of_two = joining(&eu(), &["10.1.9.1", "10.1.0.2"], "");
    assert_eq!(one_of_two.finding(ID)["severity"], "info");
    joining(&eu().down(&[0]), &["10.1.0.1"], "").finds(ID, "up now: 10.1.0.2, 10.1.0.3.");
}

#[test]
fn what_is_not_in_view_is_not_judged() {
    says_nothing(joining(&eu(), &["eu.example.com"], ""));
    assert_eq!(joining(&eu(), &["eu.example.com", "10.1.9.1"], "").alarms(), NO_ALARM);
    says_nothing(joining(&site("eu", 3), &["10.1.9.1"], ""));
    let mut lacking_a_pod = eu();
    lacking_a_pod.objects.pop();
    says_nothing(joining(&lacking_a_pod, &["10.1.9.1"], ""));
    let front = eu().with("Service", "shop-client", json!({"spec": {"clusterIP": "10.96.0.9"}}));
    says_nothing(joining(&front, &["10.96.0.9"], ""));

    let us = site("us", 3).seeds(&["10.1.9.1"]);
    says_nothing(plan(&[&eu()], &[&us], "", ""));
    says_nothing(plan(&[&eu()], &[&us], &keyspace("shop", "'eu': 3, 'ap': 3", true), "--multi-dc"));
}

#[test]
fn a_load_balancer_is_known_by_its_address_or_its_name() {
    let by_balancer = json!({"type": "ServiceLoadBalancerIngress"});
    let exposure = json!({"nodeService": {"type": "LoadBalancer"}, "broadcastOptions": {"nodes": by_balancer, "clients": by_balancer}});
    let behind = |ingress| {
        let status = json!({"status": {"loadBalancer": {"ingress": [ingress]}}});
        site("eu", 1).at("10.1.0").set("exposeOptions", exposure.clone()).with("Service", "shop-eu-a-0", status)
    };
    let numbered = behind(json!({"ip": "2001:db8::7"}));
    says_nothing(joining(&numbered, &["2001:DB8:0::7"], ""));
    joining(&numbered, &["2001:db8::8"], "").finds(ID, "up now: 2001:db8::7.");
    // The name may stand for any address.
    says_nothing(joining(&behind(json!({"hostname": "lb.example.com"})), &["192.0.2.8"], ""));
}

#[test]
fn the_name_of_a_node_that_is_gone_stops_a_join_whatever_the_other_seeds_are() {
    let gone = joining(&eu(), &["10.1.0.1", "shop-eu-a-3.eu.svc.cluster.local"], "");
    assert_eq!(gone.alarms(), ["error stale-seeds"]);
    gone.finds(ID, "No node has the name shop-eu-a-3.eu.svc.cluster.local");
    says_nothing(joining(&eu(), &["shop-eu-a-2.eu.svc.cluster.local"], ""));
    says_nothing(joining(&eu(), &["shop-eu-a-3.eu.example.com"], ""));
}

#[test]
fn the_operator_refills_an_emptied_datacenter_with_its_old_seeds() {
    let empty = site("us", 0).seeds(&["10.1.9.1"]);
    let refilled = |route| plan(&[&eu(), &empty], &[&empty.members(1).seeds(&["10.1.0.1"])], "", route);
    refilled("--multi-dc").finds(ID, "adds nodes first, with the old seeds");
    says_nothing(refilled("--multi-dc --route safe"));
}

#[test]
fn a_restart_moves_the_pod_addresses_that_another_datacenter_has_as_seeds() {
    let restart = |eu: &Site, seeds: &[&str]| {
        plan(&[eu, &site("us", 3).at("10.2.0").seeds(seeds)], &[&eu.restarted()], "", "--multi-dc --route safe")
    };
    let moved = restart(&eu(), &["10.1.0.1", "10.1.0.2"]);
    assert_eq!(moved.alarms(), ["warning stale-seeds"]);
    moved.finds(ID, "Datacenter us has 10.1.0.1 and 10.1.0.2 among its external seeds");
    assert_eq!(restart(&eu(), &["10.1.0.1", "eu.example.com"]).alarms(), NO_ALARM);
    says_nothing(restart(&eu(), &["shop-eu-a-0.eu.svc"]));
    says_nothing(restart(&eu().set("network", json!({"hostNetworking": true})), &["10.1.0.1"]));
    let service = json!({"spec": {"clusterIP": "10.96.0.1"}});
    says_nothing(restart(&eu().unexposed().with("Service", "shop-eu-a-0", service), &["10.96.0.1"]));
}

#[test]
fn a_decommission_takes_a_seed_away() {
    let eu = site("eu", 4).at("10.1.0");
    let shrink = |seeds: &[&str]| plan(&[&eu, &site("us", 3).seeds(seeds)], &[&eu.members(3)], "", "--multi-dc");
    assert_eq!(shrink(&["shop-eu-a-0.eu", "shop-eu-a-3.eu"]).finding(ID)["severity"], "warning");
    says_nothing(shrink(&["shop-eu-a-0.eu"]));
}

#[test]
fn a_node_joins_by_addresses_that_the_same_input_moves() {
    let us = site("us", 3).seeds(&["10.1.0.1"]);
    let beside = |eu_after: &Site, route| plan(&[&eu()], &[&us, eu_after], "", &format!("--multi-dc --route {route}"));
    for route in ["direct", "safe"] {
        let racing = beside(&eu().restarted(), route);
        assert_eq!(racing.finding(ID)["severity"], "warning");
        racing.finds(ID, "that this same input moves");
        says_nothing(beside(&eu(), route));
    }
    // Only the operator restarts pods for seeds.
    let reseeded = eu().seeds(&["us.example.com"]);
    beside(&reseeded, "direct").finds(ID, "that this same input moves");
    says_nothing(beside(&reseeded, "safe"));
}

#[test]
fn gossip_tells_the_addresses_of_a_datacenter_that_no_file_has() {
    let growing = |seed| {
        let us = site("us", 1).at("10.2.0").seeds(&[seed]);
        let project = Project::new();
        project.manifests("new.yaml", &[us.members(2).cluster]);
        project.manifests("mg/namespaces/us/scyllaclusters.scylla.scylladb.com/shop.yaml", &[us.cluster]);
        project.manifests("mg/namespaces/us/pods/shop-us-a-0.yaml", &us.objects);
        let row = |(datacenter, address), n: u8| {
            format!("Datacenter: {datacenter}\nUN {address} 1 GB 256 ? 00000000-0000-4000-8000-{n:012} a\n")
        };
        let status = row(("us", "10.2.0.1"), 1) + &row(("eu", "10.1.0.7"), 2);
        project.write("mg/namespaces/us/pods/shop-us-a-0/nodetool-status.log", &status);
        project.run("plan -f new.yaml --current mg -o json --via server-side").plan()
    };
    growing("10.1.9.1").finds(ID, "up now: 10.1.0.7.");
    says_nothing(growing("10.1.0.7"));
}
