//! The field rules, against the operator's own CRDs.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::common::{Plan, items, text};
use crate::support::{edited, outside, plans, rack};

/// A field's place: keys, with `[]` for an item of a list.
type Place = Vec<String>;
type Fields = BTreeMap<Place, Value>;

/// The schema of each spec field, by release.
fn releases() -> BTreeMap<String, Fields> {
    fn collect(place: Place, schema: &Value, fields: &mut Fields) {
        let below = |key: &str| [&place[..], &[key.to_owned()]].concat();
        for (key, schema) in schema["properties"].as_object().into_iter().flatten() {
            collect(below(key), schema, fields);
        }
        if schema["items"].is_object() {
            collect(below("[]"), &schema["items"], fields);
        }
        fields.insert(place, schema.clone());
    }
    let folders = outside("crds").into_iter().flat_map(|folder| folder.read_dir().unwrap());
    let read = |folder: std::fs::DirEntry| {
        let yaml = std::fs::read_to_string(folder.path().join("scylla.scylladb.com_scyllaclusters.yaml")).unwrap();
        let (crd, mut fields): (Value, _) = (serde_yaml::from_str(&yaml).unwrap(), Fields::new());
        let version = items(&crd["spec"]["versions"]).iter().find(|version| version["name"] == "v1").unwrap();
        collect(vec!["spec".into()], &version["schema"]["openAPIV3Schema"]["properties"]["spec"], &mut fields);
        (folder.file_name().into_string().unwrap(), fields)
    };
    folders.map(Result::unwrap).map(read).collect()
}

/// A value of the schema's type, with the fields that it requires and no others.
fn sample(schema: &Value) -> Value {
    match schema["type"].as_str() {
        Some("object") if schema["additionalProperties"].is_object() => {
            json!({"key": sample(&schema["additionalProperties"])})
        }
        Some("object") => {
            let required = schema["required"].as_array().into_iter().flatten().map(text);
            required.map(|key| (key, sample(&schema["properties"][key]))).collect()
        }
        Some("array") => json!([sample(&schema["items"])]),
        Some("boolean") => json!(true),
        Some("integer") => json!(7),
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
            *value = sample(&fields[&place[..depth]]);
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
    let releases = releases();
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
    let releases = releases();
    let defaults = releases.values().flatten().map(|(place, schema)| (place, &schema["default"]));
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
                false => changes.is_empty() == (fields[**place]["default"] == ***default),
            };
            if !is_right {
                faults.push(format!("{release} {}", place.join(".")));
            }
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}
