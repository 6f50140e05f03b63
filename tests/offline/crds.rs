//! The field rules, against the facts of the operator's own CRDs.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::common::{Plan, items, text};
use crate::crd_facts::{Fields, Place, below, releases};
use crate::support::{edited, plans, rack};

/// A value of the field's type, with the fields that it requires and no others.
fn sample(place: &[String], fields: &Fields) -> Value {
    match fields[place].kind.as_str() {
        "object" => {
            let required =
                fields.iter().filter(|(inner, field)| field.is_required && inner[..inner.len() - 1] == *place);
            required.map(|(inner, _)| (&inner[place.len()], sample(inner, fields))).collect()
        }
        "map" => json!({"key": "7"}),
        "array" => json!([sample(&below(place, "[]"), fields)]),
        "boolean" => json!(true),
        "integer" => json!(7),
        _ => json!("7"),
    }
}

fn base() -> Value {
    testbed::cluster(&[("a", 1)])
}

/// The value at a place, made along with all that is above it.
fn reach<'a>(cluster: &'a mut Value, place: &[String], fields: &Fields) -> &'a mut Value {
    (1..=place.len()).fold(cluster, |parent, depth| {
        let key = &place[depth - 1];
        let value = if key == "[]" { &mut parent[0] } else { &mut parent[key] };
        if value.is_null() {
            *value = sample(&place[..depth], fields);
        }
        value
    })
}

/// Plans each pair as a cluster of its own, in one run.
fn plan_pairs(release: &str, pairs: Vec<[Value; 2]>) -> Vec<Plan> {
    let side = |side: usize| {
        let named = |(index, pair): (usize, &[Value; 2])| {
            edited(&pair[side], |cluster| cluster["metadata"]["name"] = format!("c{index:04}").into())
        };
        pairs.iter().enumerate().map(named).collect::<Vec<_>>()
    };
    let mut plans = plans(&side(0), &side(1), &format!("--operator-version {release} --via server-side"));
    plans.sort_by_key(|plan| text(&plan["target"]["name"]).to_owned());
    assert_eq!(plans.len(), pairs.len());
    plans
}

#[test]
fn each_release_takes_exactly_the_fields_of_its_crd_and_has_a_rule_for_each() {
    let releases = releases("ScyllaCluster");
    let mut every = BTreeMap::new();
    for fields in releases.values() {
        every.extend(fields.keys().map(|place| (place, edited(&base(), |new| _ = reach(new, place, fields)))));
    }
    let mut faults = Vec::new();
    for (release, fields) in &releases {
        let plans = plan_pairs(release, every.values().map(|desired| [base(), desired.clone()]).collect());
        for (place, plan) in every.keys().zip(plans) {
            let is_refused = plan.alarms().contains(&"error unknown-field".to_owned());
            let lacks_a_rule = items(&plan["changes"]).iter().any(|change| change["class"] == "unknown");
            if lacks_a_rule || is_refused == fields.contains_key(*place) {
                faults.push(format!("{release} {}: refused {is_refused}, no rule {lacks_a_rule}", place.join(".")));
            }
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn a_default_spelled_out_is_no_change_in_exactly_the_releases_that_have_it() {
    let releases = releases("ScyllaCluster");
    let defaults = releases.values().flatten().map(|(place, field)| (place, &field.default));
    let defaults: BTreeMap<_, _> = defaults.filter(|(_, default)| !default.is_null()).collect();
    let mut faults = Vec::new();
    for (release, fields) in &releases {
        let served: Vec<_> = defaults.iter().filter(|(place, _)| fields.contains_key(**place)).collect();
        let pair = |(place, default): &(&&Place, &&Value)| {
            let (key, parent) = place.split_last().unwrap();
            // A volume reaches the pod only if it is mounted.
            let mounted = edited(&base(), |c| rack(c, 0)["volumeMounts"] = json!([{"name": "7", "mountPath": "/m"}]));
            let with = |value: &Value| edited(&mounted, |cluster| reach(cluster, parent, fields)[key] = value.clone());
            [with(&Value::Null), with(default)]
        };
        for ((place, default), plan) in served.iter().zip(plan_pairs(release, served.iter().map(pair).collect())) {
            let changes = items(&plan["changes"]);
            // Kubernetes' own types get their defaults in the pod on every release, and are listed as without effect.
            let is_right = match place.iter().any(|key| key == "volumes" || key == "imagePullSecrets") {
                true => changes.iter().all(|change| change["restartsPods"] == false),
                false => changes.is_empty() == (fields[**place].default == ***default),
            };
            if !is_right {
                faults.push(format!("{release} {}", place.join(".")));
            }
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}
