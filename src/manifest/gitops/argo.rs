//! How Argo CD's repo server reads an Application.

use std::path::{Path, PathBuf};

use regex::bytes::{Captures, Regex, RegexBuilder};
use serde_json::{Value, json};

use super::charts::{ChartOrigin, WantedChart};
use super::flux::{components, without_blanks};
use super::hindrance::Hindrance;
use super::recipe::{Parameter, Recipe, ValuesSource, embedded_values};
use super::release::{Chart, argo_chart, argo_files, read_all, shows_scylla};
use super::side::{Deployed, GitOpsSide};
use super::tree::{self, Tree};
use crate::k8s::injected::Tool;
use crate::k8s::meta::Id;
use crate::k8s::write::Via;
use crate::k8s::writer::{Link, Writer};
use crate::manifest::Document;
use crate::util::json::{self, Lenient};

pub(super) struct ArgoSource<'a> {
    application: &'a Deployed,
    /// Where it stands in the Application.
    pointer: String,
    /// With the overrides that its folder holds.
    pub value: Value,
    pub folder: Result<PathBuf, Hindrance>,
}

pub(super) fn sources<'a>(application: &'a Deployed, side: &GitOpsSide) -> Vec<ArgoSource<'a>> {
    let pointers = match application.spec()["sources"].items().len() {
        0 => vec!["/spec/source".to_owned()],
        count => (0..count).map(|index| format!("/spec/sources/{index}")).collect(),
    };
    let source = |pointer: String| {
        let mut value = application.document.value.pointer(&pointer).filter(|source| source.is_object())?.clone();
        let folder = match value["path"].as_str() {
            Some(path) if json::is_blank(&value["chart"]) => find(&value, path, &side.tree),
            _ => Err(Hindrance::NoFile(value["chart"].text().to_owned())),
        };
        for name in [".argocd-source.yaml".to_owned(), format!(".argocd-source-{}.yaml", application.document.name())] {
            let file = folder.as_ref().ok().and_then(|folder| side.tree.confine(&folder.join(name)));
            let overrides = file.map(|file| tree::contents(&file)).unwrap_or_default();
            for key in ["helm", "kustomize", "directory", "plugin"].into_iter().filter(|key| !overrides[key].is_null())
            {
                merge_patch(&mut value[key], &overrides[key]);
            }
        }
        Some(ArgoSource { application, pointer, value, folder })
    };
    pointers.into_iter().filter_map(source).collect()
}

fn find(source: &Value, path: &str, tree: &Tree) -> Result<PathBuf, Hindrance> {
    let url = source["repoURL"].text();
    if tree.may_be_at(url) && !url.starts_with("oci://") {
        tree.find(path)
    } else {
        Err(Hindrance::NoFile(path.to_owned()))
    }
}

fn merge_patch(value: &mut Value, patch: &Value) {
    match (value, patch) {
        (Value::Object(own), Value::Object(fields)) => {
            fields.iter().for_each(|(key, field)| merge_patch(own.entry(key).or_insert(Value::Null), field));
        }
        (value, patch) => value.clone_from(patch),
    }
}

/// Among the object's own sync options.
pub(super) fn has_option(object: &Value, option: &str) -> bool {
    object.annotation("argocd.argoproj.io/sync-options").unwrap_or_default().split(',').any(|own| own.trim() == option)
}

pub(super) fn writer(application: &Document, object: &Value, link: Link) -> Writer {
    let common = application.value["spec"]["syncPolicy"]["syncOptions"].items();
    let says = |option: &str| has_option(object, option) || common.iter().any(|common| common == option);
    let is_server_side = says("ServerSideApply=true") && !has_option(object, "ServerSideApply=false");
    let via = (!says("Replace=true")).then_some(if is_server_side { Via::ServerSide } else { Via::ClientSide });
    Writer { tool: Tool::ArgoCd, id: Id::of(&application.value), via, link }
}

/// The Kubernetes cluster that it writes to. Argo CD's own has an address and a name, and is null.
pub(super) fn destination(application: &Value) -> Value {
    let is_another = |own: &&str| !["", "https://kubernetes.default.svc", "in-cluster"].contains(own);
    let said = ["server", "name"].map(|key| application["destination"][key].text().trim_end_matches('/'));
    said.into_iter().find(is_another).into()
}

/// One for each of its charts that may make a cluster.
pub(super) fn recipes(application: &Deployed, side: &GitOpsSide) -> Result<Vec<Recipe>, Hindrance> {
    let all = sources(application, side);
    let mut recipes = Vec::new();
    for source in all.iter().filter(|source| source.may_make_a_cluster(side)) {
        if source.has_a_plugin() {
            return Err(Hindrance::NotRendered("a plugin of Argo CD"));
        } else if source.is_a_chart() {
            recipes.push(source.recipe(&all, side)?);
        } else if source.folder.is_ok()
            && !side.tree.files(&format!("{}/*sonnet", source.value["path"].text())).is_empty()
        {
            return Err(Hindrance::NotRendered("Jsonnet"));
        }
    }
    Ok(recipes)
}

impl ArgoSource<'_> {
    pub fn has_a_plugin(&self) -> bool {
        self.value["plugin"].is_object()
    }

    fn is_a_chart(&self) -> bool {
        let is_said = |key: &str| !self.value[key].is_null();
        let has_the_file = self.folder.as_ref().is_ok_and(|folder| folder.join("Chart.yaml").is_file());
        is_said("helm")
            || !self.value["chart"].text().is_empty()
            || (!is_said("kustomize")
                && !is_said("directory")
                && (has_the_file || argo_chart(&self.value, &[]) != Chart::Other))
    }

    /// Of manifests, with or without a kustomization.
    pub fn is_a_folder(&self) -> bool {
        !self.is_a_chart() && (self.value["path"].is_string() || self.value["kustomize"].is_object())
    }

    fn may_make_a_cluster(&self, side: &GitOpsSide) -> bool {
        let files = || read_all(argo_files(&self.value), &side.tree);
        argo_chart(&self.value, &side.charts)
            .may_make_a_cluster(|| shows_scylla(&self.value) || files().iter().any(|(.., file)| shows_scylla(file)))
    }

    /// Its kustomize options, as fields of a kustomization.
    pub fn edits(&self) -> Value {
        let options = &self.value["kustomize"];
        let filled =
            |map: &Value| Value::from_iter(map.strings().into_iter().map(|(key, value)| (key, self.fill(&value))));
        let annotations = &options["commonAnnotations"];
        let mut edits = json!({
            "namespace": options["namespace"],
            "namePrefix": options["namePrefix"],
            "nameSuffix": options["nameSuffix"],
            "patches": options["patches"],
            "components": components(options, self.folder.as_deref().ok()),
            "commonAnnotations": if options["commonAnnotationsEnvsubst"] == true { filled(annotations) } else { annotations.clone() },
        });
        let labels = filled(&options["commonLabels"]);
        if options["labelWithoutSelector"] != true {
            edits["commonLabels"] = labels;
        } else if !json::is_blank(&labels) {
            edits["labels"] = json!([{"pairs": labels, "includeTemplates": options["labelIncludeTemplates"] == true}]);
        }
        without_blanks(edits)
    }

    /// Fills in Argo CD's own variables. Those of the commit differ with every sync, and stay as they are written.
    fn fill(&self, text: &str) -> String {
        let spec = self.application.spec();
        let value = |found: &Captures| {
            let name = found.iter().skip(1).flatten().next().map(|name| name.as_bytes()).unwrap_or_default();
            let value = match name.strip_prefix(b"ARGOCD_APP_").unwrap_or_default() {
                b"NAME" => self.application.document.name(),
                b"NAMESPACE" => spec["destination"]["namespace"].text(),
                b"PROJECT_NAME" => spec["project"].text(),
                b"SOURCE_REPO_URL" => self.value["repoURL"].text(),
                b"SOURCE_PATH" => self.value["path"].text(),
                b"SOURCE_TARGET_REVISION" => self.value["targetRevision"].text(),
                own if own.starts_with(b"REVISION") => return found[0].to_vec(),
                _ if name == b"$" => "$",
                _ => "",
            };
            value.as_bytes().to_vec()
        };
        let Ok(variable) = Regex::new(r"(?-u)\$(?:\{([^}]*)\}|(\$|[0-9]|\w+))") else { return text.to_owned() };
        String::from_utf8_lossy(&variable.replace_all(text.as_bytes(), value)).into_owned()
    }

    fn recipe(&self, all: &[Self], side: &GitOpsSide) -> Result<Recipe, Hindrance> {
        let document = &self.application.document;
        let helm = &self.value["helm"];
        let said = |value: &Value| value.as_str().filter(|text| !text.is_empty()).map(str::to_owned);
        let name = said(&helm["releaseName"]).unwrap_or_else(|| document.name().to_owned());
        let mut recipe = Recipe::new(self.chart(), name, writer(document, &Value::Null, Link::Chart));
        recipe.destination = said(&self.application.spec()["destination"]["namespace"]);
        recipe.namespace = said(&helm["namespace"]).or(recipe.destination.clone());

        let named: Vec<_> = helm["valueFiles"].items().iter().map(Lenient::text).collect();
        let is_optional = helm["ignoreMissingValueFiles"] == true;
        let is_among = |own: &ValuesSource, all: &[ValuesSource]| {
            all.iter().any(|other| own.file().is_some() && other.file() == own.file())
        };
        let exact: Vec<_> = named
            .iter()
            .filter(|name| !is_a_glob(name))
            .flat_map(|name| self.files(name, all, side))
            .flatten()
            .collect();
        for name in named {
            let files = match self.files(name, all, side) {
                Err(Hindrance::NoFile(_)) if is_optional && self.can_see(name, all, side) => continue,
                files => files?,
            };
            for mut file in files.into_iter().filter(|file| !is_a_glob(name) || !is_among(file, &exact)) {
                if let ValuesSource::InChart { is_optional: own, .. } = &mut file {
                    *own = is_optional;
                }
                recipe.values.extend((!is_among(&file, &recipe.values)).then_some(file));
            }
        }
        if helm["valuesObject"].is_object() {
            recipe.values.push(ValuesSource::Inline(helm["valuesObject"].clone()));
        } else if let Some(text) = said(&helm["values"]) {
            let pointer = format!("{}/helm/values", self.pointer);
            let holder = match document.value.pointer(&pointer) == Some(&helm["values"]) {
                true => (document.clone(), pointer),
                false => (Document::new(text.into(), &document.location().file), String::new()),
            };
            recipe.values.push(ValuesSource::Given(embedded_values(&holder.0, &holder.1, side)?));
        }

        for parameter in helm["parameters"].items() {
            let text = parameter["value"].as_str().map_or_else(|| parameter["value"].to_string(), str::to_owned);
            let text = if parameter["value"].is_null() { String::new() } else { escape_commas(&self.fill(&text)) };
            let kind = if parameter["forceString"] == true { Parameter::Text } else { Parameter::Typed };
            recipe.parameters.push(kind(parameter["name"].text().to_owned(), text));
        }
        for parameter in helm["fileParameters"].items() {
            let files = self.files(parameter["path"].text(), all, side)?;
            recipe
                .parameters
                .extend(files.into_iter().map(|file| Parameter::File(parameter["name"].text().to_owned(), file)));
        }
        recipe.options.extend(said(&helm["kubeVersion"]).map(|version| format!("--kube-version={version}")));
        recipe
            .options
            .extend(helm["apiVersions"].items().iter().map(|version| format!("--api-versions={}", version.text())));
        recipe.options.extend((helm["skipSchemaValidation"] == true).then(|| "--skip-schema-validation".into()));
        Ok(recipe)
    }

    fn chart(&self) -> WantedChart {
        let [url, name, version] = ["repoURL", "chart", "targetRevision"].map(|key| self.value[key].text());
        match (name, url.contains("://")) {
            ("", _) if url.starts_with("oci://") => {
                WantedChart::new(url, version, ChartOrigin::in_registry(url, false))
            }
            ("", _) => WantedChart::new(self.value["path"].text(), version, self.folder.clone().map(ChartOrigin::Here)),
            (_, true) => WantedChart::new(name, version, ChartOrigin::in_repository(url, name, false)),
            (_, false) => {
                WantedChart::new(name, version, ChartOrigin::in_repository(&format!("oci://{url}"), name, false))
            }
        }
    }

    /// The source that `$name/` at the start of a path stands for, and the rest of the path.
    fn referred<'s>(path: &'s str, all: &'s [Self]) -> Option<(&'s Value, &'s str)> {
        let (name, rest) = path.strip_prefix('$')?.split_once('/')?;
        Some((&all.iter().find(|source| source.value["ref"] == name)?.value, rest))
    }

    /// Whether a file that is not here is in fact missing, and not in another repository.
    fn can_see(&self, path: &str, all: &[Self], side: &GitOpsSide) -> bool {
        Self::referred(path, all)
            .map_or(self.folder.is_ok(), |(source, _)| side.tree.may_be_at(source["repoURL"].text()))
    }

    fn files(&self, path: &str, all: &[Self], side: &GitOpsSide) -> Result<Vec<ValuesSource>, Hindrance> {
        if path.contains("://") {
            return Err(Hindrance::NotRendered("a values file that is given as a URL"));
        }
        let (source, path) = match (Self::referred(path, all), self.fill(path)) {
            (Some((source, rest)), _) => (source, self.fill(rest)),
            (None, path) if self.folder.is_err() => {
                return Ok(vec![ValuesSource::InChart { path, is_optional: false }]);
            }
            (None, path) if path.starts_with('/') => (&self.value, path),
            (None, path) => (&self.value, format!("{}/{path}", self.value["path"].text())),
        };
        let Some(start) = path.find(['*', '?', '[']) else {
            return Ok(vec![ValuesSource::File(find(source, &path, &side.tree)?)]);
        };
        let (folder, glob) = path.split_at(path[..start].rfind('/').map_or(0, |at| at + 1));
        let folder = find(source, folder, &side.tree)?;
        let is_chosen =
            |file: &Path| file.strip_prefix(&folder).is_ok_and(|name| fits(glob, "[^/]*", &name.to_string_lossy()));
        let walk = walkdir::WalkDir::new(&folder)
            .sort_by(|a, b| (a.file_type().is_dir(), a.file_name()).cmp(&(b.file_type().is_dir(), b.file_name())));
        let chosen = walk.into_iter().flatten().filter(|entry| entry.path().is_file() && is_chosen(entry.path()));
        let confined = |file: &Path| side.tree.confine(file).ok_or_else(|| Hindrance::Outside(path.clone()));
        let files: Vec<_> =
            chosen.map(|entry| confined(entry.path()).map(ValuesSource::File)).collect::<Result<_, _>>()?;
        if files.is_empty() { Err(Hindrance::NoFile(path)) } else { Ok(files) }
    }
}

/// The revisions of the git repositories that it reads.
pub(super) fn pins(application: &Value) -> Value {
    let sources = application["sources"].items().iter().chain([&application["source"]]);
    let of_git = sources.filter(|source| {
        source["ref"].is_string() || (source["path"].is_string() && !source["repoURL"].text().starts_with("oci://"))
    });
    let pin = |source: &Value| {
        (source["repoURL"].text().to_owned(), source["targetRevision"].as_str().unwrap_or("HEAD").to_owned())
    };
    json!(std::collections::BTreeSet::from_iter(of_git.map(pin)))
}

fn is_a_glob(path: &str) -> bool {
    path.contains(['*', '?', '['])
}

/// `star` is the regular expression for a single `*`.
pub(super) fn fits(glob: &str, star: &str, name: &str) -> bool {
    let piece = |c: char| match c {
        '\0' => "(?:.*/)?".into(),
        '*' => star.into(),
        '?' => ".".into(),
        '{' => "(?:".into(),
        ',' => "|".into(),
        '}' => ")".into(),
        '[' | ']' | '-' => c.into(),
        _ => regex::escape(&c.to_string()),
    };
    let pattern: String = glob.replace("**/", "\0").chars().map(piece).collect();
    RegexBuilder::new(&format!("^(?:{pattern})$"))
        .unicode(false)
        .build()
        .is_ok_and(|regex| regex.is_match(name.as_bytes()))
}

/// A list in braces keeps its commas.
fn escape_commas(text: &str) -> String {
    if text.starts_with('{') && text.ends_with('}') {
        text.to_owned()
    } else {
        text.replace("\\,", ",").replace(',', "\\,")
    }
}
