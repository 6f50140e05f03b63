//! How helm-controller and kustomize-controller read their objects.

use std::path::Path;

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::charts::{ChartOrigin, WantedChart};
use super::hindrance::Hindrance;
use super::recipe::{Parameter, Recipe, ValuesSource, embedded_values};
use super::side::{Deployed, GitOpsSide};
use super::variables::{self, taken_to_be_absent};
use crate::k8s::injected::Tool;
use crate::k8s::meta::Id;
use crate::k8s::write::Via;
use crate::k8s::writer::{Link, Writer};
use crate::manifest::Document;
use crate::util::json::{self, Lenient};

/// What a Kustomization or a post-renderer has kustomize do, as fields of a kustomization. Images are left out, since a
/// ScyllaCluster has none where kustomize looks for them.
pub(super) fn edits(spec: &Value, folder: Option<&Path>) -> Value {
    let as_text = |patch: &Value| patch.as_str().map_or_else(|| patch.to_string(), str::to_owned);
    let targeted = |patch: &Value| json!({"patch": as_text(&patch["patch"]), "target": patch["target"]});
    let merged = spec["patchesStrategicMerge"].items().iter().map(|patch| json!({"patch": as_text(patch)}));
    let patches = merged.chain(spec["patches"].items().iter().chain(spec["patchesJson6902"].items()).map(targeted));
    without_blanks(json!({
        "namespace": spec["targetNamespace"],
        "namePrefix": spec["namePrefix"],
        "nameSuffix": spec["nameSuffix"],
        "patches": Vec::from_iter(patches),
        "components": components(spec, folder),
    }))
}

/// Argo CD has the same two fields.
pub(super) fn components<'a>(spec: &'a Value, folder: Option<&Path>) -> Vec<&'a Value> {
    let is_ignored = |component: &&Value| {
        spec["ignoreMissingComponents"] == true && folder.is_some_and(|folder| !folder.join(component.text()).exists())
    };
    spec["components"].items().iter().filter(|component| !is_ignored(component)).collect()
}

pub(super) fn without_blanks(mut fields: Value) -> Value {
    if let Value::Object(fields) = &mut fields {
        fields.retain(|_, field| !json::is_blank(field));
    }
    fields
}

pub(super) fn add_common_metadata(object: &mut Value, spec: &Value) {
    for map in ["labels", "annotations"] {
        for (key, value) in spec["commonMetadata"][map].strings() {
            crate::k8s::meta::set(object, map, &key, &value);
        }
    }
}

/// Whether a `sourceRef` may stand for the repository at hand. An OCI artifact or a bucket is mostly pushed from it.
pub(super) fn is_this_repository(reference: &Value, from: &Deployed, side: &GitOpsSide) -> bool {
    let namespace = reference["namespace"].as_str().or(from.document.namespace());
    let is_here = |source: &Deployed| side.tree.may_be_at(source.spec()["url"].text());
    reference["kind"] != "GitRepository" || {
        let sources = side.look_up(from, "GitRepository", reference["name"].text(), namespace);
        sources.is_empty() || sources.iter().any(is_here)
    }
}

pub(super) fn recipe(release: &Deployed, side: &GitOpsSide) -> Result<Recipe, Hindrance> {
    let document = &release.document;
    let spec = release.spec();
    if spec["upgrade"]["preserveValues"] == true {
        return Err(Hindrance::NotRendered("a release that keeps its earlier values"));
    }
    let (chart, defaults) = chart(release, side)?;
    let post_renderers = spec["postRenderers"].items().iter().map(|renderer| edits(&renderer["kustomize"], None));
    let writer = Writer { tool: Tool::FluxHelm, id: Id::of(&document.value), via: Some(Via::Helm), link: Link::Chart };
    let mut recipe = Recipe {
        namespace: target_namespace(spec).or(document.namespace()).map(str::to_owned),
        defaults,
        options: vec!["--is-upgrade".into()],
        post_renderers: post_renderers.filter(|edits| !json::is_blank(edits)).collect(),
        is_confidential: !spec["valuesFrom"].items().is_empty(),
        ..Recipe::new(chart, release_name(document), writer)
    };
    let inline = &spec["values"];
    let mut earlier = Vec::<Value>::new();
    for reference in spec["valuesFrom"].items() {
        let Some((config_map, key)) = config_map(reference, release, side, &mut recipe.warnings)? else { continue };
        let text = config_map.value["data"][key].text();
        match reference["targetPath"].as_str().filter(|path| !path.is_empty()) {
            Some(path) => {
                // Flux merges `values` in once more, which undoes this unless the two share the mapping that it is in.
                let mut keys = leading_keys(path);
                let top = keys.next().unwrap_or_default();
                let is_shared =
                    path.contains('[') || (keys.next().is_some() && earlier.iter().all(|own| own[top].is_null()));
                if sets(inline, path) && !is_shared {
                    return Err(Hindrance::SetTwice(path.to_owned()));
                }
                recipe.parameters.push(parameter(path, text, reference["literal"] == true));
            }
            None => {
                let pointer = format!("/data/{}", key.replace('~', "~0").replace('/', "~1"));
                let values = embedded_values(&config_map, &pointer, side)?;
                let undone = recipe.parameters.iter().map(Parameter::path).find(|path| sets(&values.value, path));
                if let Some(path) = undone {
                    return Err(Hindrance::SetTwice(path.to_owned()));
                }
                earlier.push(values.value.clone());
                recipe.values.push(ValuesSource::Given(values));
            }
        }
    }
    recipe.values.extend(inline.is_object().then(|| ValuesSource::Inline(inline.clone())));
    Ok(recipe)
}

/// When one of these changes, helm-controller uninstalls the release and installs it anew.
pub(super) fn installation(release: &Document, chart: &str) -> Value {
    let spec = &release.value["spec"];
    let own = |key: &str| {
        spec[key].as_str().filter(|namespace| !namespace.is_empty() && Some(*namespace) != release.namespace())
    };
    let chart = (spec["upgrade"]["chartNameChangeStrategy"] != "InPlaceUpdate").then_some(chart);
    json!([
        release.name(),
        release_name(release),
        own("targetNamespace"),
        own("storageNamespace"),
        spec["kubeConfig"],
        chart
    ])
}

fn target_namespace(spec: &Value) -> Option<&str> {
    spec["targetNamespace"].as_str().filter(|namespace| !namespace.is_empty())
}

fn release_name(release: &Document) -> String {
    const LONGEST: usize = 53;
    const HASH: usize = 12;
    let spec = &release.value["spec"];
    let name = match (spec["releaseName"].text(), target_namespace(spec)) {
        ("", Some(namespace)) => format!("{namespace}-{}", release.name()),
        ("", None) => release.name().to_owned(),
        (name, _) => name.to_owned(),
    };
    if name.len() <= LONGEST {
        return name;
    }
    let hash: String = Sha256::digest(&name).iter().take(HASH / 2).map(|byte| format!("{byte:02x}")).collect();
    format!("{}-{hash}", String::from_iter(name.chars().take(LONGEST - HASH - 1)))
}

/// The chart, and the files that take the place of its `values.yaml`.
fn chart(release: &Deployed, side: &GitOpsSide) -> Result<(WantedChart, Vec<ValuesSource>), Hindrance> {
    let source = |reference: &Value, from: &Document| {
        let (kind, name) = (reference["kind"].text(), reference["name"].text());
        let found = side.the_one(release, kind, name, reference["namespace"].as_str().or(from.namespace()))?;
        found.ok_or_else(|| Hindrance::NoObject { kind: kind.to_owned(), name: name.to_owned() })
    };
    let spec = release.spec();
    let (holder, chart) = match spec["chartRef"]["kind"].as_str() {
        None => (release.document.clone(), spec["chart"]["spec"].clone()),
        Some("OCIRepository") => {
            let chart = match source(&spec["chartRef"], &release.document) {
                // `--chart` may still have it.
                Err(why @ Hindrance::NoObject { .. }) => {
                    WantedChart::new(spec["chartRef"]["name"].text(), "", Err(why))
                }
                repository => oci_chart(&repository?),
            };
            return Ok((chart, Vec::new()));
        }
        Some("HelmChart") => {
            source(&spec["chartRef"], &release.document).map(|own| (own.clone(), own.value["spec"].clone()))?
        }
        Some(_) => return Err(Hindrance::NotRendered("a chart that another controller makes")),
    };
    let (name, reference) = (chart["chart"].text(), &chart["sourceRef"]);
    let repository = source(reference, &holder);
    let files = chart["valuesFile"].as_str().into_iter().chain(chart["valuesFiles"].items().iter().map(Lenient::text));
    let is_optional = chart["ignoreMissingValuesFiles"] == true;
    if reference["kind"] == "HelmRepository" {
        let origin = repository.and_then(|repository| {
            let spec = &repository.value["spec"];
            ChartOrigin::in_repository(spec["url"].text(), name, spec["insecure"] == true)
        });
        let defaults = files.map(|path| ValuesSource::InChart { path: path.to_owned(), is_optional });
        return Ok((WantedChart::new(name, chart["version"].text(), origin), defaults.collect()));
    }
    let pin = repository.map(|repository| repository.value["spec"]["ref"].clone()).unwrap_or_default();
    let is_here = is_this_repository(reference, release, side);
    let find = |path: &str| if is_here { side.tree.find(path) } else { Err(Hindrance::NoFile(path.to_owned())) };
    let mut defaults = Vec::new();
    for path in files {
        match find(path) {
            Err(Hindrance::NoFile(_)) if is_optional && is_here => {}
            file => defaults.push(ValuesSource::File(file?)),
        }
    }
    let version = ["commit", "name", "semver", "tag", "branch"].into_iter().find_map(|key| pin[key].as_str());
    Ok((WantedChart::new(name, version.unwrap_or_default(), find(name).map(ChartOrigin::Here)), defaults))
}

fn oci_chart(repository: &Document) -> WantedChart {
    let spec = &repository.value["spec"];
    let (url, pin) = (spec["url"].text(), &spec["ref"]);
    let version = ["digest", "semver", "tag"].into_iter().find_map(|key| pin[key].as_str()).unwrap_or("latest");
    let origin = match pin["semverFilter"].is_string() || version == "latest" {
        true => Err(Hindrance::NotRendered("a chart that is chosen by `latest` or by semverFilter")),
        false => ChartOrigin::in_registry(url, spec["insecure"] == true),
    };
    WantedChart::new(url, version, origin)
}

/// The ConfigMap of one entry of `valuesFrom`, and its key. None for an optional one that is not there.
fn config_map<'a>(
    reference: &'a Value,
    release: &Deployed,
    side: &GitOpsSide,
    warnings: &mut Vec<String>,
) -> Result<Option<(Document, &'a str)>, Hindrance> {
    let name = reference["name"].text();
    if reference["kind"] != "ConfigMap" {
        return Err(Hindrance::SecretValues(name.to_owned()));
    }
    let key = values_key(reference);
    match (side.the_one(release, "ConfigMap", name, release.document.namespace())?, reference["optional"] == true) {
        (Some(found), _) if variables::entry(&found.value, key).is_string() => Ok(Some((found, key))),
        (found, true) => {
            warnings.extend(found.is_none().then(|| taken_to_be_absent(name)));
            Ok(None)
        }
        (Some(_), false) => Err(Hindrance::NoKey { name: name.to_owned(), key: key.to_owned() }),
        (None, false) => Err(Hindrance::NoObject { kind: "ConfigMap".into(), name: name.to_owned() }),
    }
}

pub(super) fn values_key(reference: &Value) -> &str {
    reference["valuesKey"].as_str().filter(|key| !key.is_empty()).unwrap_or("values.yaml")
}

fn parameter(path: &str, text: &str, is_literal: bool) -> Parameter {
    let path = path.to_owned();
    if is_literal {
        let escaped = |c: char| if r"\,[]{}".contains(c) { format!("\\{c}") } else { c.into() };
        Parameter::Text(path, text.chars().map(escaped).collect())
    } else if ['"', '\''].iter().any(|&quote| text.starts_with(quote) && text.ends_with(quote)) {
        Parameter::Text(path, text.trim_matches(['"', '\'']).to_owned())
    } else {
        Parameter::Typed(path, text.to_owned())
    }
}

/// Those before the first list, which is replaced whole.
fn leading_keys(path: &str) -> impl Iterator<Item = &str> {
    path.split('[').next().unwrap_or_default().split('.')
}

fn sets(values: &Value, path: &str) -> bool {
    leading_keys(path).try_fold(values, |value, key| value.get(key)).is_some()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_release_is_named_as_helm_controller_names_it() {
        let name =
            |name: &str, spec| release_name(&Document::new(json!({"metadata": {"name": name}, "spec": spec}), ""));
        assert_eq!(name("db", json!({})), "db");
        assert_eq!(name("db", json!({"targetNamespace": "prod"})), "prod-db");
        assert_eq!(name("db", json!({"targetNamespace": "prod", "releaseName": "own"})), "own");
        assert_eq!(name(&"a".repeat(54), json!({})), format!("{}-a3f01b693925", "a".repeat(40)));
    }
}
