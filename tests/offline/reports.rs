//! What a report puts first, and what it says only once.

use serde_json::{Value, json};

use crate::common::{Run, items};
use crate::support::{edited, list, plan, plan_texts, rack};

fn three_racks() -> Value {
    testbed::cluster(&[("a", 3), ("b", 3), ("c", 3)])
}

fn each_rack(cluster: &Value, edit: impl Fn(&mut Value)) -> Value {
    edited(cluster, |cluster| (0..3).for_each(|index| edit(rack(cluster, index))))
}

fn report(current: &Value, desired: &Value, flags: &str) -> Run {
    plan_texts(&current.to_string(), &desired.to_string(), flags)
}

#[test]
fn more_memory_for_three_racks_fits_one_screen() {
    let bigger = each_rack(&three_racks(), |rack| rack["resources"]["limits"]["memory"] = "16Gi".into());
    let run = report(&three_racks(), &bigger, "--rf 3 -n db --token hunter2 --fail-on error").exits(0);
    let text = &run.stdout;
    assert!(text.lines().count() <= 24 && text.lines().all(|line| line.len() <= 80), "{text}");
    assert_eq!(text.matches("resources.limits.memory").count(), 1, "{text}");
    assert!(["hold", "deliver", "PDB", "Budget", "hunter2"].iter().all(|word| !text.contains(word)), "{text}");
    run.says(r#"racks[*].resources.limits.memory: "8Gi" -> "16Gi""#)
        .says("1-9 restart 9 pods of racks a, b and c")
        .says("Next: kubectl scylla apply --safe -f desired.yaml --rf 3 -n db --token TOKEN");
    report(&three_racks(), &bigger, "--details")
        .says("hold every rack")
        .says("PDB ALLOWS")
        .says("deleted, not evicted");
}

#[test]
fn what_cannot_be_undone_comes_first_in_every_format_and_can_be_gated() {
    let current = edited(&three_racks(), |cluster| cluster["spec"]["version"] = "2025.3.1".into());
    let version = |tag: &str| edited(&current, |cluster| cluster["spec"]["version"] = tag.into());
    let cases = [
        (version("2025.4.1"), "upgrade", "from ScyllaDB 2025.3.1 to 2025.4.1, the only way back is a restore"),
        (each_rack(&current, |rack| rack["members"] = 2.into()), "decommission", "c-dc-a-2, c-dc-b-2 and c-dc-c-2"),
        (
            each_rack(&current, |rack| rack["resources"]["limits"]["cpu"] = "4".into()),
            "more-cpu",
            "not start with less",
        ),
    ];
    for (desired, kind, words) in &cases {
        assert_eq!(
            Vec::from_iter(items(&plan(&current, desired, "")["irreversible"]).iter().map(|it| &it["kind"])),
            [kind]
        );
        for format in ["table", "markdown", "github", "sarif"] {
            let run = report(&current, desired, &format!("-o {format}")).exits(0).says(", IRREVERSIBLE: ").says(words);
            let top = run.stdout.split("<details>").next().unwrap();
            assert!(top.contains("Cannot be undone") && !top.contains('🟢'), "{}", run.stdout);
        }
        report(&current, desired, "--fail-on irreversible").exits(3);
    }

    let more_nodes = each_rack(&current, |rack| rack["members"] = 4.into());
    for harmless in [version("2025.3.2"), more_nodes] {
        assert!(!report(&current, &harmless, "--fail-on irreversible").exits(0).stdout.contains("IRREVERSIBLE"));
    }
    let before_tablets = edited(&current, |cluster| cluster["spec"]["version"] = "5.4.9".into());
    let more_cpu = each_rack(&before_tablets, |rack| rack["resources"]["limits"]["cpu"] = "4".into());
    assert_eq!(plan(&before_tablets, &more_cpu, "")["irreversible"], json!([]));
}

#[test]
fn two_long_placements_show_where_they_differ() {
    let pool = |name: &str| {
        let zone = json!({"key": "topology.kubernetes.io/zone", "operator": "In", "values": ["europe-west1-b"]});
        let pool = json!({"key": "cloud.google.com/gke-nodepool", "operator": "In", "values": [name]});
        let terms = json!({"nodeSelectorTerms": [{"matchExpressions": [zone, pool]}]});
        edited(&three_racks(), |cluster| {
            rack(cluster, 1)["placement"] =
                json!({"nodeAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": terms}});
        })
    };
    for format in ["table", "markdown"] {
        report(&pool("old"), &pool("new"), &format!("-o {format}"))
            .says(r#"[0].matchExpressions[1].values: ["old"] -> ["new"]"#);
    }
}

#[test]
fn one_finding_on_several_racks_is_one_paragraph() {
    let starved = each_rack(&three_racks(), |rack| rack["resources"]["limits"]["memory"] = "1Gi".into());
    let findings = plan(&three_racks(), &starved, "")["findings"].clone();
    let text = report(&three_racks(), &starved, "").stdout;
    assert!(!items(&findings).is_empty());
    for finding in items(&findings) {
        assert_eq!(text.matches(&format!(": {}\n", finding["id"].as_str().unwrap())).count(), 1, "{text}");
    }
}

#[test]
fn a_fleet_has_one_line_for_each_cluster_and_the_worst_first() {
    let named = |number: u32| {
        let members = if number == 4 { 2 } else { 3 };
        edited(&testbed::cluster(&[("a", members)]), |cluster| {
            cluster["metadata"]["name"] = format!("c{number}").into()
        })
    };
    let current = Vec::from_iter((0..8).map(named));
    let restarted = |cluster| edited(cluster, |cluster| cluster["spec"]["forceRedeploymentReason"] = "now".into());
    let desired: Vec<_> = current[..1].iter().cloned().chain(current[1..].iter().map(restarted)).collect();
    let fleet = |flags| plan_texts(&list(&current), &list(&desired), flags).exits(3).stdout;
    let text = fleet("--rf 3");
    let lines: Vec<_> = text.lines().filter(|line| line.contains("default/c")).collect();
    assert_eq!(lines.len(), 8, "{text}");
    assert!(
        lines[0].contains("UNSAFE") && lines[0].contains("default/c4") && lines[0].contains("quorum-loss"),
        "{text}"
    );
    assert!(lines[7].contains("NO CHANGES") && lines[7].contains("default/c0"), "{text}");
    assert_eq!(fleet("--rf 3 --details").matches("ScyllaCluster default/c").count(), 8);
    assert_eq!(fleet("--rf 3 -o markdown").matches("### ").count(), 1);
}

#[test]
fn the_next_step_is_one_that_would_work() {
    let next = |current: &Value, edit: fn(&mut Value), flags| {
        let plan = plan(current, &edited(current, edit), flags);
        plan.get("nextCommand").unwrap_or(&plan["next"]).clone()
    };
    let two = testbed::cluster(&[("a", 2)]);
    let seeds: fn(&mut Value) = |cluster| cluster["spec"]["externalSeeds"] = json!(["10.0.0.2"]);
    assert_eq!(next(&two, seeds, "--rf 3"), "kubectl scylla apply --safe -f desired.yaml --via server-side --rf 3");
    let restart: fn(&mut Value) = |cluster| cluster["spec"]["forceRedeploymentReason"] = "now".into();
    assert_eq!(next(&two, restart, "--rf 3"), "Fix the errors, and plan again.");
    let crash: fn(&mut Value) = |cluster| cluster["spec"]["scyllaArgs"] = "--no-such-flag=1".into();
    assert_eq!(next(&three_racks(), crash, ""), "Fix the errors, and plan again.");
    let backup: fn(&mut Value) =
        |cluster| cluster["spec"]["backups"] = json!([{"name": "daily", "location": ["s3:b"]}]);
    assert_eq!(next(&three_racks(), backup, ""), "Write it as you usually do.");
    assert_eq!(next(&three_racks(), |_| {}, ""), Value::Null);
    report(&three_racks(), &edited(&three_racks(), backup), "--via server-side").says("Steps No node is touched.");
}

#[test]
fn a_fleet_that_is_planned_in_batches_has_the_same_plans() {
    let named = |number: u32| {
        let racks = [("a", 1 + number % 2), ("b", 1)];
        edited(&testbed::cluster(&racks), |cluster| cluster["metadata"]["name"] = format!("c{number}").into())
    };
    let seeds = |cluster| edited(&cluster, |cluster| cluster["spec"]["externalSeeds"] = json!(["10.0.0.2"]));
    let (current, desired) = (Vec::from_iter((0..300).map(named)), Vec::from_iter((1..302).map(named).map(seeds)));
    // A diff needs the objects, so it keeps all of them at once.
    let [in_batches, at_once] =
        ["", "--diff"].map(|flag| plan_texts(&list(&current), &list(&desired), &format!("--prune -o json {flag}")));
    assert_eq!(in_batches.plans().len(), 302);
    assert!(in_batches.stdout == at_once.stdout);
}

#[test]
fn what_only_the_safe_route_gets_through_is_marked_and_advised() {
    let fewer =
        edited(&three_racks(), |cluster| drop(cluster["spec"]["datacenter"]["racks"].as_array_mut().unwrap().pop()));
    for flags in ["", "--route safe", "--allow rejected"] {
        let plan = plan(&three_racks(), &fewer, flags);
        assert_eq!(plan["irreversible"][0]["kind"], "decommission", "{flags}");
        assert!(plan["nextCommand"].to_string().contains("apply --safe"), "{flags}");
    }
    report(&three_racks(), &fewer, "--allow rejected --fail-on irreversible")
        .exits(3)
        .says("3 members -> (no such rack)");
}

#[test]
fn an_input_has_one_next_step() {
    let other = edited(&three_racks(), |cluster| cluster["metadata"]["name"] = "d".into());
    let harmless = edited(&other, |cluster| cluster["spec"]["automaticOrphanedNodeCleanup"] = false.into());
    let harmless = edited(&harmless, |cluster| cluster["spec"]["repairs"] = json!([{"name": "weekly"}]));
    let smaller = edited(&three_racks(), |cluster| rack(cluster, 0)["members"] = 2.into());
    for plan in crate::support::plans(&[other, three_racks()], &[harmless, smaller], "--via helm") {
        assert_eq!(plan["nextCommand"], "kubectl scylla apply --safe -f desired.yaml --via helm");
    }
}

#[test]
fn rows_that_share_a_line_add_their_pods_up() {
    let uneven = edited(&three_racks(), |cluster| {
        rack(cluster, 0)["resources"]["limits"]["memory"] = "16Gi".into();
        rack(cluster, 1)["resources"]["limits"]["memory"] = "32Gi".into();
    });
    report(&three_racks(), &uneven, "--via helm").says("rollout-triggering, restarts 6 pods.");
    let fewer = each_rack(&three_racks(), |rack| rack["members"] = 2.into());
    report(&three_racks(), &fewer, "--via helm").says("That is in each of 3 racks.");
    let larger = each_rack(&three_racks(), |rack| rack["storage"]["capacity"] = "9Ti".into());
    assert_eq!(report(&three_racks(), &larger, "--via helm").stdout.matches("storage.capacity: ").count(), 1);
}
