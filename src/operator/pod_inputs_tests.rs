//! Holds the table of fields and the rows of pod inputs to each other.

use serde_json::{Map, Value, json};

use super::cluster::ScyllaCluster;
use super::fields::{Field, Need, SPEC, Shape};
use super::release::NEWEST;
use super::{handoff, template};
use crate::k8s::meta::{Id, Metadata};

fn sample(shape: &Shape) -> Value {
    match shape {
        Shape::Text => json!("7"),
        Shape::Flag => json!(true),
        Shape::Int32 | Shape::Int64 => json!(7),
        Shape::TextMap | Shape::QuantityMap => json!({"key": "7"}),
        Shape::List(item) => json!([sample(item)]),
        Shape::Object(fields) => fields.iter().map(|field| (field.name, sample(&field.shape))).collect(),
        Shape::Kubernetes(_) => json!({"name": "7"}),
    }
}

/// For each field that needs a new pod: its path, and `object` with a value for it.
fn variants(object: &Value, fields: &[Field]) -> Vec<(String, Value)> {
    let mut found = Vec::new();
    for field in fields {
        let with = |value: Value| {
            let mut changed: Map<_, _> = object.as_object().cloned().unwrap_or_default();
            changed.insert(field.name.into(), value);
            Value::from(changed)
        };
        if field.rule.is_some_and(|rule| rule.need == Need::NewPod) {
            found.push((field.name.to_owned(), with(sample(&field.shape))));
        }
        let is_a_list = matches!(field.shape, Shape::List(_));
        let inner = if is_a_list { &object[field.name][0] } else { &object[field.name] };
        for (path, changed) in variants(inner, field.shape.fields()) {
            found.push((format!("{}.{path}", field.name), with(if is_a_list { json!([changed]) } else { changed })));
        }
    }
    found
}

#[test]
fn every_field_that_needs_a_new_pod_changes_the_template() {
    let project = |spec: &Value| {
        let cluster = ScyllaCluster::new(Id::new("ns", "c"), &json!({"spec": spec})).unwrap();
        template::project(&cluster, &handoff::inheritable(&cluster, &Metadata::default(), NEWEST), &NEWEST.into())
    };
    // A volume reaches the pod only if it is mounted.
    let rack = json!({"name": "a", "volumeMounts": [{"name": "7", "mountPath": "/m"}]});
    let spec = json!({"datacenter": {"name": "dc", "racks": [rack]}});

    let variants = variants(&spec, SPEC);
    assert!(variants.iter().any(|(path, _)| path == "datacenter.racks.resources"));
    let unprojected = variants.iter().filter(|(_, changed)| project(changed) == project(&spec)).map(|(path, _)| path);
    assert_eq!(Vec::from_iter(unprojected), [""; 0], "add a row for each to `inputs!` in pod_inputs.rs");
}
