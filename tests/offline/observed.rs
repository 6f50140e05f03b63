//! Plans against what real operator releases did; see `testdata/observed/README.md`.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::common::{Plan, items, text};
use crate::support::{edited, plans, read_json};

/// Every case on every release that it was recorded on, each case in a namespace of its name.
fn recordings() -> Vec<(String, Value, Plan)> {
    let (cases, results) = (read_json("testdata/observed/cases.json"), read_json("testdata/observed/results.json"));
    let mut by_release = BTreeMap::<_, Vec<_>>::new();
    for (case, groups) in results.as_object().unwrap() {
        for group in items(groups).iter().filter(|group| group["result"] != "not-applicable") {
            items(&group["releases"])
                .iter()
                .for_each(|release| by_release.entry(text(release)).or_default().push((case, group)));
        }
    }
    let mut recordings = Vec::new();
    for (release, recorded) in by_release {
        let side = |side: &str| -> Vec<_> {
            recorded
                .iter()
                .map(|(case, _)| {
                    edited(&cases[case][side], |object| object["metadata"]["namespace"] = case.as_str().into())
                })
                .collect()
        };
        let plans = plans(&side("before"), &side("after"), &format!("--via server-side --operator-version {release}"));
        assert_eq!(plans.len(), recorded.len());
        recordings.extend(
            recorded
                .iter()
                .zip(plans)
                .map(|((case, group), plan)| (format!("{case} on {release}"), (*group).clone(), plan)),
        );
    }
    assert!(recordings.len() > 1000);
    recordings
}

fn without_repeats(steps: Vec<String>) -> Vec<String> {
    steps
        .iter()
        .enumerate()
        .filter(|(index, step)| !steps[..*index].contains(step))
        .map(|(_, step)| step.clone())
        .collect()
}

#[test]
fn the_direct_route_is_what_the_operator_did() {
    let mut wrong = Vec::new();
    for (name, recorded, plan) in recordings() {
        let outcome = match text(&recorded["result"]) {
            "rolled-out" | "upgrade-hooks" => "completes",
            other => other,
        };
        let steps = without_repeats(items(&recorded["steps"]).iter().map(|step| text(step).to_owned()).collect());
        let steps_differ = recorded["result"] != "upgrade-hooks" && steps != without_repeats(plan.steps("direct"));
        let together = items(&plan["direct"]["steps"]).iter().filter_map(|step| step["joinTogether"].as_u64()).max();
        if plan["direct"]["outcome"] != outcome || steps_differ || together != recorded["joinTogether"].as_u64() {
            wrong.push(format!(
                "{name}: {outcome} {steps:?}, planned {} {:?}",
                plan["direct"]["outcome"],
                plan.steps("direct")
            ));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn every_restart_is_owed_to_a_change_and_every_failure_has_an_error() {
    for (name, _, plan) in recordings() {
        if plan["direct"]["outcome"] != "completes" {
            let is_as_before = plan["findings"].to_string().contains("This change updates no pod");
            assert!(is_as_before || plan.alarms().iter().any(|alarm| alarm.starts_with("error")), "{name}");
        } else if plan["direct"]["explanation"].is_null() {
            let mut owed: Vec<_> = items(&plan["changes"])
                .iter()
                .flat_map(|change| items(&change["pods"]))
                .map(|pod| format!("restart {}", text(pod)))
                .collect();
            let mut restarts = plan.steps_of("direct", &["restart"]);
            restarts.sort();
            owed.sort();
            owed.dedup();
            assert_eq!(owed, restarts, "{name}");
        }
        assert_eq!(plan["safe"]["quorumLost"], false, "{name}");
    }
}
