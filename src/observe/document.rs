//! A document as a ScyllaCluster, or what is wrong with it and where.

use serde_json::Value;

use crate::k8s::meta::Id;
use crate::k8s::path::Path;
use crate::manifest::{Document, Location, ManifestError};
use crate::model::state::MOST_MEMBERS;
use crate::operator::cluster::ScyllaCluster;
use crate::operator::release::Release;
use crate::operator::schema::{self, Issue, Problem};
use crate::util::{spelling, words};

const MOST_RACKS: usize = 200;
/// Of the cluster, its datacenter or a rack. It is also the longest that Kubernetes takes.
const LONGEST_NAME: usize = 253;

pub fn require_whole(document: &Document) -> Result<(), ManifestError> {
    let datacenter = &document.value["spec"]["datacenter"];
    if datacenter["name"].is_null() && (datacenter.is_object() || datacenter.is_null()) {
        let keys =
            [&document.value, &document.value["spec"], datacenter].into_iter().zip(["spec", "datacenter", "name"]);
        let mut near_misses = keys.filter(|(parent, key)| parent[key].is_null()).filter_map(|(parent, key)| {
            spelling::likely(key, parent.as_object()?.keys().map(String::as_str))
                .map(|written| format!("is {written} meant to be {key}?"))
        });
        let hint = near_misses.next().unwrap_or("if it is a kustomize patch, plan the built result with -k DIR".into());
        return Err(ManifestError::at(
            document.locate("/spec/datacenter"),
            format!("this ScyllaCluster is no whole object, as it has no spec.datacenter.name; {hint}"),
        ));
    }
    for map in ["labels", "annotations"] {
        let path = Path::of("metadata").key(map);
        let entries = &document.value["metadata"][map];
        if !entries.is_null() && !entries.is_object() {
            return Err(wrong_type(document, &path, "a mapping"));
        }
        if let Some((key, _)) =
            entries.as_object().into_iter().flatten().find(|(_, value)| !value.is_string() && !value.is_null())
        {
            return Err(wrong_type(document, &path.key(key), "a string"));
        }
    }
    Ok(())
}

/// A cluster as it is stored.
pub fn read(id: &Id, stored: &Document, release: Release) -> Result<ScyllaCluster, ManifestError> {
    Ok(read_as(id, stored.value.clone(), stored, release)?.0)
}

/// Fills in defaults. A value of the wrong type is bad input; whatever else the CRD would refuse is returned.
pub fn read_as(
    id: &Id,
    mut object: Value,
    source: &Document,
    release: Release,
) -> Result<(ScyllaCluster, Vec<Issue>), ManifestError> {
    let issues = object.get_mut("spec").map(|spec| schema::conform(spec, release)).unwrap_or_default();
    for issue in &issues {
        if let Problem::WrongType { expected } = &issue.problem {
            return Err(wrong_type(source, &issue.path, expected));
        }
    }
    let cluster = ScyllaCluster::new(id.clone(), &object)
        .map_err(|error| ManifestError::at(source.locate("/spec"), error.to_string()))?;
    if cluster.size() > MOST_MEMBERS || cluster.racks().len() > MOST_RACKS {
        let cause = format!(
            "this cluster has {} members in {}; the limits are {MOST_MEMBERS} and {MOST_RACKS}",
            cluster.size(),
            words::count(cluster.racks().len(), "rack")
        );
        return Err(ManifestError::at(source.locate("/spec/datacenter/racks"), cause));
    }
    let names = cluster.racks().iter().map(|rack| &rack.name).chain([&id.name, &cluster.spec.datacenter.name]);
    if names.map(String::len).max() > Some(LONGEST_NAME) {
        return Err(ManifestError::at(
            source.location(),
            format!("a name in this cluster is longer than the limit of {LONGEST_NAME} bytes"),
        ));
    }
    Ok((cluster, issues))
}

pub fn locate(manifest: &Document, path: Option<&Path>) -> Option<Location> {
    let location = path.map_or_else(|| manifest.location(), |path| manifest.locate(&path.pointer(&manifest.value)));
    (location.line > 0).then_some(location)
}

pub fn wrong_type(source: &Document, path: &Path, expected: &str) -> ManifestError {
    let value = path.get(&source.value);
    let pointer = path.pointer(&source.value);
    let spelled = source.spelling(&pointer).map_or_else(|| value.to_string(), str::to_owned);
    let quote = format!("; write it in quotes, as \"{spelled}\"");
    let (found, hint) = match value {
        Value::Number(number) if expected == "a whole number" && !number.is_f64() => {
            (format!("{spelled} is out of range"), String::new())
        }
        Value::Number(_) => (format!("{spelled} is a number"), quote),
        Value::Bool(_) => (format!("{spelled} is a boolean"), quote),
        Value::String(_) => (format!("{value} is a string"), String::new()),
        Value::Array(_) => ("this is a list".to_owned(), String::new()),
        Value::Object(_) => ("this is not one".to_owned(), String::new()),
        Value::Null => ("this is empty".to_owned(), String::new()),
    };
    let hint = if expected.contains("string") || expected.contains("quoted") { hint } else { String::new() };
    ManifestError::at(source.locate(&pointer), format!("{path} must be {expected}, but {found}{hint}"))
}

/// Keys beside `spec` or in `metadata` that no object has, which is what a slip in indentation makes.
pub fn stray_keys(manifest: &Value) -> Vec<Issue> {
    const TOP: &str = "apiVersion kind metadata spec status";
    const METADATA: &str = "name namespace labels annotations finalizers ownerReferences generateName deletionTimestamp deletionGracePeriodSeconds";
    let strays = |parent: Path, known: &'static str| {
        let keys = parent.get(manifest).as_object().into_iter().flatten().map(|(key, _)| key);
        keys.filter(move |key| !known.split(' ').any(|known| known == *key)).map(move |key| Issue {
            path: parent.clone().key(key),
            problem: Problem::Unknown { likely: spelling::likely(key, known.split(' ')).map(str::to_owned) },
        })
    };
    strays(Path::default(), TOP).chain(strays(Path::of("metadata"), METADATA)).collect()
}
