//! The `postBuild` variables of a Flux Kustomization, filled in by `flux build`.

use std::collections::{BTreeMap, BTreeSet};
use std::process::Command;

use serde_json::{Value, json};

use super::hindrance::Hindrance;
use super::overlay::as_yaml;
use super::scratch::Scratch;
use super::side::{Deployed, GitOpsSide};
use crate::k8s::path::Path;
use crate::manifest::files::decode;
use crate::manifest::{Cause, parse, program};
use crate::util::json::{self, Lenient};

const SWITCH: &str = "kustomize.toolkit.fluxcd.io/substitute";

pub(super) fn has_variables(object: &Value) -> bool {
    object.to_string().contains("${") && ![object.label(SWITCH), object.annotation(SWITCH)].contains(&Some("disabled"))
}

/// The names after each `${` that is not escaped.
pub(super) fn names_in(object: &Value) -> BTreeSet<String> {
    let text = object.to_string().replace("$$", "");
    let name = |rest: &str| {
        rest.trim_start_matches('#').chars().take_while(|c| c.is_ascii_alphanumeric() || *c == '_').collect()
    };
    text.split("${").skip(1).map(name).collect()
}

pub(super) fn substitute(object: &mut Deployed, kustomization: &Deployed, side: &GitOpsSide) {
    let post_build = &kustomization.spec()["postBuild"];
    let mut known = BTreeMap::new();
    for name in names_in(&object.document.value) {
        match value_of(&name, kustomization, side, object) {
            Value::Null => object.warnings.push(format!("nothing at hand sets its variable {name}")),
            value => drop(known.insert(name, value)),
        }
    }
    // With no variable at all, Flux leaves even a default as it is written.
    let has_none = json::is_blank(&post_build["substitute"])
        && post_build["substituteFrom"].items().iter().all(|from| sources(from, kustomization, side).is_empty());
    let result = match object.certain() {
        Ok(_) if has_none && post_build["substituteStrategy"] != "Always" => return,
        Ok(document) => run_flux(&document.value, known.clone()),
        Err(hindrance) => Err(hindrance),
    };
    match result {
        Ok(value) => object.document.value = value,
        Err(hindrance) => object.add_doubt(hindrance, [json!(known)]),
    }
}

/// `substitute` wins, and then the last of `substituteFrom`. One that cannot be read leaves a doubt on `object`.
fn value_of(name: &str, kustomization: &Deployed, side: &GitOpsSide, object: &mut Deployed) -> Value {
    let post_build = &kustomization.spec()["postBuild"];
    if let Some(value) = post_build["substitute"].get(name) {
        return value.clone();
    }
    for from in post_build["substituteFrom"].items().iter().rev() {
        let (kind, source) = (from["kind"].text(), from["name"].text());
        let found = sources(from, kustomization, side);
        let entries: Vec<_> = found.iter().map(|source| entry(&source.document.value, name).clone()).collect();
        let has_it = entries.iter().any(|entry| !entry.is_null());
        let hindrance = if kind == "Secret" && (has_it || found.is_empty()) {
            Hindrance::SecretVariable { variable: name.to_owned(), secret: source.to_owned() }
        } else if let Some(hindrance) = found.iter().find_map(|source| source.certain().err()) {
            hindrance
        } else if entries.windows(2).any(|pair| pair[0] != pair[1]) {
            Hindrance::SeveralObjects { kind: kind.to_owned(), name: source.to_owned() }
        } else if has_it {
            return entries.into_iter().next().unwrap_or_default();
        } else if found.is_empty() && from["optional"] != true {
            Hindrance::NoObject { kind: kind.to_owned(), name: source.to_owned() }
        } else {
            object.warnings.extend(found.is_empty().then(|| taken_to_be_absent(source)));
            continue;
        };
        let influences = found.iter().flat_map(Deployed::influences).cloned();
        object.add_doubt(hindrance, [json!([name, from, entries])].into_iter().chain(influences));
    }
    Value::Null
}

pub(super) fn taken_to_be_absent(config_map: &str) -> String {
    format!("the optional ConfigMap {config_map} is not in the input or the repository, and is taken not to exist")
}

fn sources(from: &Value, kustomization: &Deployed, side: &GitOpsSide) -> Vec<Deployed> {
    let look_up = |kind| side.look_up(kustomization, kind, from["name"].text(), kustomization.document.namespace());
    match from["kind"].text() {
        "Secret" => [look_up("Secret"), look_up("SealedSecret")].concat(),
        kind => look_up(kind),
    }
}

/// Of a ConfigMap, a Secret or a SealedSecret.
pub(super) fn entry<'a>(object: &'a Value, key: &str) -> &'a Value {
    let maps = [&object["stringData"], &object["data"], &object["spec"]["encryptedData"]];
    maps.into_iter().find_map(|map| map.get(key)).unwrap_or(&Value::Null)
}

/// `flux envsubst` would take the variables from its environment, where a name such as `LD_PRELOAD` runs a program.
fn run_flux(object: &Value, mut variables: BTreeMap<String, Value>) -> Result<Value, Hindrance> {
    variables.entry("_".into()).or_insert_with(|| "".into());
    let kustomization = json!({
        "apiVersion": "kustomize.toolkit.fluxcd.io/v1",
        "kind": "Kustomization",
        "metadata": {"name": "variables", "namespace": "default"},
        "spec": {"postBuild": {"substitute": variables}},
    });
    let scratch = Scratch::new()?;
    scratch.write("objects/object.yaml", as_yaml(object))?;
    let mut flux = Command::new("flux");
    flux.args(["build", "kustomization", "variables", "--namespace=default", "--dry-run", "--path"]);
    flux.arg(scratch.path("objects"))
        .arg("--kustomization-file")
        .arg(scratch.write("flux.yaml", kustomization.to_string())?);
    let output = program::output(flux.env("KUBECONFIG", scratch.write("kubeconfig", "")?));
    let failed = || Hindrance::Failed("flux cannot fill in its variables; `flux build kustomization` tells why".into());
    let output =
        output.map_err(|cause| if matches!(cause, Cause::ProgramFailed { .. }) { failed() } else { cause.into() })?;
    let built = decode(&output, "").and_then(|text| parse(&text, "")).map_err(|_| failed())?;
    let mut value = built.into_iter().next().ok_or_else(failed)?.value;
    // It has labelled the object as that of our made-up Kustomization.
    for key in ["kustomize.toolkit.fluxcd.io/name", "kustomize.toolkit.fluxcd.io/namespace"] {
        let label = Path::of("metadata.labels").key(key);
        label.set(&mut value, label.get(object).clone());
    }
    if json::is_blank(&value["metadata"]["labels"]) {
        Path::of("metadata.labels").set(&mut value, Value::Null);
    }
    Ok(value)
}
