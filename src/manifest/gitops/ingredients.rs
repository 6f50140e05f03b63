//! All that one side says about what an object becomes, so that a change can be told without rendering it.

use std::collections::BTreeMap;

use base64::Engine;
use serde_json::{Value, json};

use super::flux::values_key;
use super::patches::{names_a_cluster, patches_in};
use super::release::{Chart, ChartRelease, is_release, read_all, shows_scylla};
use super::side::{Deployed, GitOpsSide};
use super::tree::settled;
use super::{is_a_database, variables};
use crate::manifest::Document;
use crate::util::json::{self, Lenient};

/// Settings of when and how patiently to sync, each as a JSON pointer into a spec and a key there. They reach no ScyllaCluster.
const INERT: [(&str, &str); 12] = [
    ("", "suspend"),
    ("/syncPolicy/automated", "selfHeal"),
    ("", "interval"),
    ("", "timeout"),
    ("", "dependsOn"),
    ("", "maxHistory"),
    ("/chart/spec", "interval"),
    ("/install", "remediation"),
    ("/upgrade", "remediation"),
    ("", "info"),
    ("", "revisionHistoryLimit"),
    ("/syncPolicy", "retry"),
];
/// What the API server fills in, so that an export compares equal to its manifest.
const DEFAULTS: [(&str, &str, &str); 3] = [
    ("/chart/spec", "reconcileStrategy", "ChartVersion"),
    ("/chart/spec", "version", "*"),
    ("", "provider", "generic"),
];

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Ingredient {
    Spec,
    Object {
        kind: String,
        name: String,
    },
    File(String),
    /// A file that a `*` or a template may stand for. It may as well be another chart's.
    PossibleFile(String),
    /// A patch, a variable or a kustomization that could not be applied.
    Influence,
    /// What a deployer does to a cluster that is not at hand.
    Unseen,
}

#[derive(Default)]
pub(super) struct Ingredients {
    values: BTreeMap<Ingredient, Vec<Value>>,
    chart: Option<Chart>,
    has_a_post_renderer_for_a_cluster: bool,
}

impl Ingredients {
    pub fn of(object: &Deployed, side: &GitOpsSide) -> Self {
        let mut all = Self::default();
        let document = &object.document;
        object.influences().iter().for_each(|influence| all.add(Ingredient::Influence, influence.clone()));
        if is_a_database(document) {
            let writer = document.writer.as_ref().map(|writer| json!([writer.id, writer.via]));
            all.add(Ingredient::Spec, json!([crate::k8s::write::user_part(&document.value), writer]));
        } else if is_release(document) {
            all.add_release(object, side);
        }
        all
    }

    /// Those of a deployer of which only the doubt matters.
    pub fn of_doubt(object: &Deployed) -> Self {
        Self { values: [(Ingredient::Unseen, object.influences().to_vec())].into(), ..Self::default() }
    }

    fn add_release(&mut self, object: &Deployed, side: &GitOpsSide) {
        let release = ChartRelease::new(object, side);
        let spec = object.spec();
        self.chart = Some(release.chart());
        self.has_a_post_renderer_for_a_cluster = patches_in(&spec["postRenderers"]).into_iter().any(names_a_cluster);
        self.add(Ingredient::Spec, effective(spec));
        for origin in &release.origins {
            self.add_object(origin, effective(origin.spec()));
        }
        for reference in spec["valuesFrom"].items() {
            let kinds: &[_] = if reference["kind"] == "Secret" { &["Secret", "SealedSecret"] } else { &["ConfigMap"] };
            let look_up =
                |kind: &&str| side.look_up(object, kind, reference["name"].text(), object.document.namespace());
            for holder in kinds.iter().flat_map(look_up) {
                self.add_object(&holder, values_in(&holder.document, values_key(reference)));
            }
        }
        for (path, name, value) in read_all(release.files(), &side.tree) {
            let is_a_guess =
                path.contains(['{', '$']) || (path.contains('*') && object.document.kind() == "ApplicationSet");
            self.add(if is_a_guess { Ingredient::PossibleFile(name) } else { Ingredient::File(name) }, value);
        }
    }

    pub fn may_make_a_cluster(&self) -> bool {
        let shows_it = || self.values.values().flatten().any(shows_scylla);
        self.chart.is_some_and(|chart| chart.may_make_a_cluster(shows_it)) || self.has_a_post_renderer_for_a_cluster
    }

    /// The first that is not the same in both.
    pub fn difference(&self, new: &Self) -> Option<Ingredient> {
        let differs = |ingredient: &&Ingredient| {
            let [before, after] = [self, new].map(|side| side.values.get(ingredient).map_or(&[][..], Vec::as_slice));
            // One ApplicationSet may deploy every chart of a repository, and only the scylla chart's files count then.
            let is_another_charts = matches!(ingredient, Ingredient::PossibleFile(_))
                && new.chart != Some(Chart::Scylla)
                && !before.iter().chain(after).any(shows_scylla);
            !is_another_charts && before != after
        };
        self.values.keys().chain(new.values.keys()).find(differs).cloned()
    }

    fn add(&mut self, ingredient: Ingredient, value: Value) {
        self.values.entry(ingredient).or_default().push(value);
    }

    fn add_object(&mut self, object: &Deployed, value: Value) {
        let ingredient =
            Ingredient::Object { kind: object.document.kind().to_owned(), name: object.document.name().to_owned() };
        self.add(ingredient, json!([value, object.influences()]));
    }
}

/// What is under a key of a ConfigMap or a Secret. What is encrypted stays as it is.
fn values_in(object: &Document, key: &str) -> Value {
    let Some(text) = variables::entry(&object.value, key).as_str() else { return Value::Null };
    match base64::engine::general_purpose::STANDARD.decode(text).map(String::from_utf8) {
        Ok(Ok(decoded)) if object.kind() == "Secret" && object.value["stringData"][key].is_null() => settled(&decoded),
        _ => settled(text),
    }
}

/// A spec without what makes no difference to the objects that it renders.
fn effective(spec: &Value) -> Value {
    let mut spec = spec.clone();
    for (parent, key) in INERT {
        if let Some(parent) = spec.pointer_mut(parent) {
            json::remove(parent, key);
        }
    }
    for (parent, key, default) in DEFAULTS {
        if let Some(parent) = spec.pointer_mut(parent).filter(|parent| parent[key] == default) {
            json::remove(parent, key);
        }
    }
    for key in ["install", "upgrade"] {
        if json::is_blank(&spec[key]) {
            json::remove(&mut spec, key);
        }
    }
    settle_values(&mut spec);
    spec
}

/// Argo CD takes values as a text too.
fn settle_values(value: &mut Value) {
    if let Some(values) = value.pointer_mut("/helm/values").filter(|values| values.is_string()) {
        *values = settled(values.text());
    }
    match value {
        Value::Object(fields) => fields.values_mut().for_each(settle_values),
        Value::Array(items) => items.iter_mut().for_each(settle_values),
        _ => {}
    }
}
