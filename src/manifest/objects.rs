//! Documents to Kubernetes objects: lists flattened, and anything else refused or skipped.

use std::sync::Arc;

use serde_json::Value;

use super::error::{Cause, Fault, ManifestError};
use super::tree::Located;
use super::yaml::uses_helm_values;
use super::{Document, stream};
use crate::k8s::kind::KIND;

/// The Kubernetes objects in a YAML or JSON text.
pub fn parse(text: &str, file: &str) -> Result<Vec<Document>, ManifestError> {
    parse_with(text, file, Strays::Refuse)
}

/// One free-form YAML or JSON document. An empty text gives `null`.
pub fn parse_value(text: &str, file: &str) -> Result<Document, ManifestError> {
    let nodes = stream::read(text).map_err(|fault| fault.in_file(file))?;
    let mut nodes = nodes.into_iter();
    let first = nodes.next().unwrap_or(Located::leaf(Value::Null, 1));
    match nodes.next() {
        Some(second) => Err(Cause::SecondDocument.on(second.origin.line).in_file(file)),
        None => Ok(Document::from_node(first, file.into())),
    }
}

/// Whether a text has a List, which a command that failed would not have printed.
pub fn has_a_list(text: &str) -> bool {
    let is_a_list = |node: &Located| node.value["kind"].as_str().is_some_and(|kind| kind.ends_with("List"));
    stream::read(text).is_ok_and(|nodes| nodes.iter().any(is_a_list))
}

/// What to do with a document that is no Kubernetes object, such as Helm values.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Strays {
    Refuse,
    /// Skip it, unless it looks like a ScyllaCluster.
    Skip,
}

pub(super) fn parse_with(text: &str, file: &str, strays: Strays) -> Result<Vec<Document>, ManifestError> {
    let in_file = |fault: Fault| fault.in_file(file);
    let mut objects = Vec::new();
    for node in stream::read(text).map_err(in_file)? {
        if strays == Strays::Refuse || !is_stray(&node.value) {
            flatten(node, &mut objects).map_err(in_file)?;
        }
    }
    let file = Arc::<str>::from(file);
    let document = |node| Document::from_node(node, file.clone());
    Ok(objects.into_iter().map(document).collect())
}

fn is_stray(value: &Value) -> bool {
    let is_whole = !value["kind"].is_null() && !value["apiVersion"].is_null();
    (value.is_object() || value.is_array()) && !is_whole && !resembles_scylla_cluster(value)
}

fn resembles_scylla_cluster(value: &Value) -> bool {
    let starts_with = |key, prefix| value[key].as_str().is_some_and(|s| s.starts_with(prefix));
    let items = value.as_array().or(value["items"].as_array());
    starts_with("kind", "Scylla")
        || starts_with("apiVersion", "scylla.scylladb.com")
        || value["spec"]["datacenter"]["racks"].is_array()
        || items.is_some_and(|items| items.iter().any(resembles_scylla_cluster))
}

fn flatten(node: Located, objects: &mut Vec<Located>) -> Result<(), Fault> {
    if !node.value.is_object() {
        return Err(Cause::NotAnObject(type_name(&node.value)).on(node.origin.line));
    }
    let kind = required(&node, "kind")?;
    let api_version = required(&node, "apiVersion")?.to_owned();
    // A custom resource may be called `AllowList` and be no list.
    let is_list = kind == "List" || node.value.get("items").is_some();
    // kubectl takes anything with items for a list.
    let holds_a_cluster = node.value["items"].is_array() && resembles_scylla_cluster(&node.value["items"]);
    let item_kind = match kind.strip_suffix("List") {
        Some(item_kind) if is_list => Some(item_kind),
        _ => holds_a_cluster.then_some(kind),
    };
    let Some(item_kind) = item_kind else {
        check_metadata(&node)?;
        if kind == KIND
            && let Some(keys) = template_action(&node.value)
        {
            return Err(Cause::Template.on(line_at(&node, keys.iter().rev().map(String::as_str))));
        }
        objects.push(node);
        return Ok(());
    };
    let item_kind = item_kind.to_owned();
    for mut item in items(node)? {
        // The API server leaves the type off the items of a typed list.
        if let Value::Object(fields) = &mut item.value
            && !fields.contains_key("kind")
            && !fields.contains_key("apiVersion")
        {
            fields.insert("kind".into(), item_kind.as_str().into());
            fields.insert("apiVersion".into(), api_version.as_str().into());
        }
        flatten(item, objects)?;
    }
    Ok(())
}

/// The keys that lead to a Helm action in quotes, last first. Other kinds may carry one for a chart to render.
fn template_action(value: &Value) -> Option<Vec<String>> {
    let below = |key: &dyn ToString, value| Some([template_action(value)?, vec![key.to_string()]].concat());
    match value {
        Value::String(text) => uses_helm_values(text).then(Vec::new),
        Value::Array(items) => items.iter().enumerate().find_map(|(index, item)| below(&index, item)),
        Value::Object(fields) => fields.iter().find_map(|(key, value)| below(key, value)),
        _ => None,
    }
}

fn items(list: Located) -> Result<Vec<Located>, Fault> {
    expect(&list, &["items"], ObjectShape::List)?;
    let items = list.into_fields().into_iter().find(|(key, _)| key == "items");
    Ok(items.map_or_else(Vec::new, |(_, items)| items.into_items()))
}

fn required<'a>(node: &'a Located, key: &'static str) -> Result<&'a str, Fault> {
    expect(node, &[key], ObjectShape::String)?;
    let text = node.value[key].as_str().filter(|text| !text.is_empty());
    text.ok_or(Cause::Missing(key).on(node.origin.line))
}

/// kubectl refuses these before it sends anything; `namespace: no` must not pass for none.
fn check_metadata(node: &Located) -> Result<(), Fault> {
    expect(node, &["metadata"], ObjectShape::Mapping)?;
    expect(node, &["metadata", "name"], ObjectShape::String)?;
    expect(node, &["metadata", "namespace"], ObjectShape::String)?;
    for map in ["labels", "annotations"] {
        expect(node, &["metadata", map], ObjectShape::Mapping)?;
        for (key, _) in node.value["metadata"][map].as_object().into_iter().flatten() {
            expect(node, &["metadata", map, key], ObjectShape::String)?;
        }
    }
    Ok(())
}

enum ObjectShape {
    String,
    List,
    Mapping,
}

/// Checks the shape of the value at `path`, if there is one.
fn expect(node: &Located, path: &[&str], shape: ObjectShape) -> Result<(), Fault> {
    let value = path.iter().fold(&node.value, |value, key| &value[key]);
    let (fits, expected) = match shape {
        ObjectShape::String => (value.is_string(), "a string (quote it)"),
        ObjectShape::List => (value.is_array(), "a list"),
        ObjectShape::Mapping => (value.is_object(), "a mapping"),
    };
    if fits || value.is_null() {
        return Ok(());
    }
    let cause =
        Cause::WrongType { field: path.join(".").escape_debug().to_string(), expected, found: type_name(value) };
    Err(cause.on(line_at(node, path.iter().copied())))
}

fn line_at<'a>(node: &Located, keys: impl Iterator<Item = &'a str>) -> usize {
    keys.fold(&node.origin, |at, key| at.child(key).unwrap_or(at)).line
}

fn type_name(value: &Value) -> &'static str {
    match value {
        Value::Null => "nothing",
        Value::Bool(_) => "a boolean",
        Value::Number(_) => "a number",
        Value::String(_) => "text",
        Value::Array(_) => "a list",
        Value::Object(_) => "a mapping",
    }
}
