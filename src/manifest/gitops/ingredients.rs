//! All that one side says about what a release renders.

use std::collections::BTreeMap;
use std::path::Path;

use base64::Engine;
use serde_json::{Value, json};

use super::changes::GitOpsSide;
use super::patches::{may_hit, names_a_cluster, patches_in, patches_of};
use super::release::{Chart, ChartRelease, is_named, shows_scylla};
use super::tree::{Kustomization, contents, settled};
use crate::manifest::{Document, ManifestError};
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
pub enum Ingredient {
    Spec,
    Object {
        kind: String,
        name: String,
    },
    File(String),
    /// A file that a `*` or a template may stand for. It may as well be another chart's.
    PossibleFile(String),
    Patch,
    Variable(String),
}

/// Several values for one ingredient come from a base and its overlays.
#[derive(Default)]
pub(super) struct Ingredients {
    pub values: BTreeMap<Ingredient, Vec<Value>>,
    pub chart: Option<Chart>,
    /// How many kustomizations include it. None where there are none to ask.
    pub listings: Option<usize>,
    has_a_post_renderer_for_a_cluster: bool,
}

impl Ingredients {
    /// Of every manifest on this side that may be `release`.
    pub fn of(release: &Document, side: &GitOpsSide) -> Result<Self, ManifestError> {
        let mut all = Self::default();
        for document in side.releases.iter().filter(|document| document.may_be(release)) {
            let release = ChartRelease::new(document, &side.documents);
            let spec = &document.value["spec"];
            // An overlay's patch names no chart, and says nothing about it.
            if ["chart", "chartRef", "source", "sources", "template"].iter().any(|key| !spec[key].is_null()) {
                all.chart = all.chart.max(Some(release.chart()));
            }
            all.has_a_post_renderer_for_a_cluster |=
                patches_in(&spec["postRenderers"]).into_iter().any(names_a_cluster);
            all.add(Ingredient::Spec, effective(spec));
            for origin in &release.origins {
                all.add(object(origin.kind(), origin.name()), effective(&origin.value["spec"]));
            }
            for reference in spec["valuesFrom"].items() {
                all.add_values(reference, document, side)?;
            }
            for path in release.files() {
                let is_exact = !path.contains(['*', '{']);
                for (name, value) in side.tree.files(&path)? {
                    all.add(if is_exact { Ingredient::File(name) } else { Ingredient::PossibleFile(name) }, value);
                }
            }
            all.add_patches(document, side)?;
        }
        all.add_variables(side);
        let kustomizations = side.tree.kustomizations();
        if !kustomizations.is_empty() {
            let includes_it = |own: &&Kustomization| own.releases.iter().any(|other| other.may_be(release));
            all.listings = Some(kustomizations.iter().filter(includes_it).count());
        }
        Ok(all)
    }

    pub fn may_make_a_cluster(&self) -> bool {
        let shows_it = match self.chart {
            Some(Chart::Scylla) => true,
            Some(Chart::Sibling) => false,
            Some(Chart::Other) | None => self.values.values().flatten().any(shows_scylla),
        };
        shows_it || self.has_a_post_renderer_for_a_cluster
    }

    fn add(&mut self, ingredient: Ingredient, value: Value) {
        let values = self.values.entry(ingredient).or_default();
        if !values.contains(&value) {
            values.push(value);
        }
    }

    /// One entry of a HelmRelease's `valuesFrom`.
    fn add_values(&mut self, reference: &Value, release: &Document, side: &GitOpsSide) -> Result<(), ManifestError> {
        let kind = reference["kind"].text();
        let name = reference["name"].text();
        let key = reference["valuesKey"].as_str().unwrap_or("values.yaml");
        for other in &side.documents {
            if is_named(other, kind, name, release.namespace()) {
                self.add(object(kind, name), entry(other, key).map_or(Value::Null, |text| settled(&text)));
            } else if kind == "Secret" && is_named(other, "SealedSecret", name, release.namespace()) {
                self.add(object(kind, name), other.value["spec"]["encryptedData"][key].clone());
            }
        }
        let generators = if kind == "Secret" { "secretGenerator" } else { "configMapGenerator" };
        for Kustomization { file, value: kustomization, .. } in side.tree.kustomizations() {
            for generator in kustomization[generators].items().iter().filter(|generator| generator["name"] == name) {
                self.add(object(kind, name), json!([generator["literals"], generator["files"]]));
                for source in generator["files"].items().iter().chain(generator["envs"].items()) {
                    // `key=path`, or only the path.
                    let path = source.text().rsplit('=').next().unwrap_or_default();
                    self.add(object(kind, name), beside(file, path)?);
                }
            }
        }
        Ok(())
    }

    /// What is done to the release's own manifest on its way.
    fn add_patches(&mut self, release: &Document, side: &GitOpsSide) -> Result<(), ManifestError> {
        // An Application's patches are for what it deploys, and so not for itself.
        for other in side.documents.iter().filter(|other| !other.may_be(release)) {
            for patch in patches_of(other).into_iter().filter(|patch| may_hit(patch, release)) {
                self.add(Ingredient::Patch, patch.clone());
            }
        }
        for Kustomization { file, value: kustomization, .. } in side.tree.kustomizations() {
            for patch in patches_in(kustomization).into_iter().filter(|patch| may_hit(patch, release)) {
                self.add(Ingredient::Patch, patch.clone());
                self.add(Ingredient::Patch, beside(file, patch["path"].text())?);
            }
        }
        Ok(())
    }

    /// The values that Flux's `postBuild` may give each `${variable}`.
    fn add_variables(&mut self, side: &GitOpsSide) {
        let text: String = self.values.values().flatten().map(Value::to_string).collect();
        for rest in text.split("${").skip(1) {
            let name = rest.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').next().unwrap_or_default();
            for document in &side.documents {
                let post_build = &document.value["spec"]["postBuild"];
                let mut values: Vec<_> = post_build["substitute"].get(name).cloned().into_iter().collect();
                for from in post_build["substituteFrom"].items() {
                    let is_source = |other: &&Document| is_named(other, from["kind"].text(), from["name"].text(), None);
                    let sources = side.documents.iter().filter(is_source);
                    values.extend(sources.filter_map(|source| entry(source, name)).map(Value::from));
                }
                for value in values {
                    self.add(Ingredient::Variable(name.to_owned()), value);
                }
            }
        }
    }
}

fn object(kind: &str, name: &str) -> Ingredient {
    Ingredient::Object { kind: kind.to_owned(), name: name.to_owned() }
}

/// The text under a key of a ConfigMap or a Secret. What SOPS has encrypted stays as it is.
fn entry(object: &Document, key: &str) -> Option<String> {
    if let Some(text) = object.value["stringData"][key].as_str() {
        return Some(text.to_owned());
    }
    let text = object.value["data"][key].as_str()?;
    match base64::engine::general_purpose::STANDARD.decode(text).map(String::from_utf8) {
        Ok(Ok(decoded)) if object.kind() == "Secret" => Some(decoded),
        _ => Some(text.to_owned()),
    }
}

/// A file that a kustomization names, or null if there is none.
fn beside(kustomization: &Path, path: &str) -> Result<Value, ManifestError> {
    let file = kustomization.parent().unwrap_or(kustomization).join(path);
    if file.is_file() { contents(&file) } else { Ok(Value::Null) }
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
