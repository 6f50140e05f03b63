//! A folder that Flux or Argo CD deploys: the files that it reaches, and what kustomize builds of a scratch copy.
//!
//! Only files of the repository are copied, and kustomize runs with its own limits on, so it reads nothing else.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::hindrance::Hindrance;
use super::patches::{may_hit, names_a_cluster, patches_in};
use super::scratch::Scratch;
use super::tree::{self, Tree};
use crate::manifest::{Document, kustomization, kustomize};
use crate::util::json::{self, Lenient};

const KUSTOMIZATION: &str = "kustomization.yaml";
const RESOURCE_LISTS: [&str; 2] = ["resources", "bases"];
/// These change no object that we read, but by what they bring in.
const WITHOUT_EFFECT: [&str; 12] = [
    "apiVersion",
    "kind",
    "metadata",
    "resources",
    "bases",
    "components",
    "images",
    "replicas",
    "configMapGenerator",
    "secretGenerator",
    "generatorOptions",
    "sortOptions",
];

#[derive(Default)]
pub(super) struct Overlay {
    /// Its own kustomization, which may be one that we made up.
    pub root: PathBuf,
    pub kustomizations: BTreeMap<PathBuf, Value>,
    /// The files whose objects it deploys.
    pub resources: BTreeSet<PathBuf>,
    /// Patches, and what generators read.
    pub parts: BTreeSet<PathBuf>,
    /// Remote bases are not fetched. They change none of the other objects.
    pub has_remote_bases: bool,
    /// The real path of each file or folder that a kustomization names, by that kustomization and the name.
    links: BTreeMap<(PathBuf, String), PathBuf>,
    hindrance: Option<Hindrance>,
}

impl Overlay {
    /// `edits` are fields of a kustomization, which both tools write into that of the folder. `listing` gives the
    /// resources of a folder that has none.
    pub fn gather(folder: &Path, edits: &Value, listing: impl FnOnce() -> Vec<String>, tree: &Tree) -> Self {
        let own = kustomization::file_in(folder);
        let mut overlay = Self { root: own.clone().unwrap_or_else(|| folder.join(KUSTOMIZATION)), ..Self::default() };
        let kustomization = match own {
            Some(file) => overlay.read(&file, tree),
            None => json!({"resources": listing()}),
        };
        overlay.add(overlay.root.clone(), edited(kustomization, edits), tree);
        overlay
    }

    fn read(&mut self, file: &Path, tree: &Tree) -> Value {
        let kustomization = tree.confine(file).map(|real| kustomization::read(&real)).filter(Value::is_object);
        kustomization.unwrap_or_else(|| {
            self.hindrance = Some(Hindrance::Failed(format!("{} cannot be read", tree.name(file))));
            json!({})
        })
    }

    fn add(&mut self, file: PathBuf, mut kustomization: Value, tree: &Tree) {
        for key in RESOURCE_LISTS {
            if let Some(Value::Array(entries)) = kustomization.get_mut(key) {
                let count = entries.len();
                entries.retain(|entry| !is_remote(entry.text()) || file.with_file_name(entry.text()).exists());
                self.has_remote_bases |= entries.len() < count;
            }
        }
        self.kustomizations.insert(file.clone(), kustomization.clone());
        for (key, entry) in paths_in(&mut kustomization) {
            let name = entry.text().rsplit('=').next().unwrap_or_default();
            let path = file.with_file_name(name);
            let Some(real) = tree.confine(&path) else {
                let fault = if path.exists() { Hindrance::Outside } else { Hindrance::NoFile };
                self.hindrance = Some(fault(name.to_owned()));
                continue;
            };
            match kustomization::file_in(&real) {
                Some(below) if self.kustomizations.contains_key(&below) => {}
                Some(below) => {
                    let kustomization = self.read(&below, tree);
                    self.add(below, kustomization, tree);
                }
                None if !real.is_file() => self.hindrance = Some(Hindrance::NoFile(format!("{name}/{KUSTOMIZATION}"))),
                None if RESOURCE_LISTS.contains(&key.as_str()) => drop(self.resources.insert(real.clone())),
                None => drop(self.parts.insert(real.clone())),
            }
            self.links.insert((file.clone(), name.to_owned()), real);
        }
    }

    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.kustomizations.keys().chain(&self.resources).chain(&self.parts)
    }

    /// What in its kustomizations may change this object.
    pub fn influences(&self, object: &Document) -> Vec<Value> {
        let of_one = |(file, kustomization): (&PathBuf, &Value)| influences(&self.inlined(file, kustomization), object);
        self.kustomizations.iter().flat_map(of_one).collect()
    }

    /// The same for a cluster of which not even the name is known.
    pub fn influences_on_any_cluster(&self) -> Vec<Value> {
        const FIELDS: [&str; 6] =
            ["namespace", "namePrefix", "nameSuffix", "labels", "commonLabels", "commonAnnotations"];
        let mut found = Vec::new();
        for (file, kustomization) in &self.kustomizations {
            let own = self.inlined(file, kustomization);
            found.extend(patches_in(&own).into_iter().filter(|patch| names_a_cluster(patch)).cloned());
            found.extend(FIELDS.into_iter().filter_map(|key| Some(json!([key, own.get(key)?]))));
        }
        found
    }

    /// A stand-in for each ConfigMap and Secret that it generates, with all that goes into it.
    pub fn generated(&self, tree: &Tree) -> Vec<(Document, Value)> {
        let mut generated = Vec::new();
        for (file, kustomization) in &self.kustomizations {
            for (key, kind) in [("configMapGenerator", "ConfigMap"), ("secretGenerator", "Secret")] {
                for generator in kustomization[key].items() {
                    let object = json!({"apiVersion": "v1", "kind": kind, "metadata": {"name": generator["name"]}});
                    let inlined = self.inlined(file, &json!({key: [generator]}));
                    generated.push((Document::new(object, &tree.name(file)), inlined));
                }
            }
        }
        generated
    }

    /// With the contents of each file beside its name.
    fn inlined(&self, file: &Path, kustomization: &Value) -> Value {
        let mut kustomization = kustomization.clone();
        for (_, entry) in paths_in(&mut kustomization) {
            let name = entry.text().rsplit('=').next().unwrap_or_default().to_owned();
            if let Some(part) = self.links.get(&(file.to_owned(), name)).filter(|real| self.parts.contains(*real)) {
                *entry = json!([entry, tree::contents(part)]);
            }
        }
        kustomization
    }

    pub fn build(&self, tree: &Tree) -> Result<Vec<Document>, Hindrance> {
        if let Some(hindrance) = &self.hindrance {
            return Err(hindrance.clone());
        }
        let scratch = Scratch::new()?;
        // Each kustomization gets a folder with its own files, since Flux lets it read above itself and kustomize does not.
        let folder_of =
            |file: &Path| self.kustomizations.keys().position(|own| own == file).unwrap_or_default().to_string();
        for (file, kustomization) in &self.kustomizations {
            let folder = scratch.path(folder_of(file));
            let mut kustomization = kustomization.clone();
            for (index, (_, entry)) in paths_in(&mut kustomization).into_iter().enumerate() {
                let (key, name) = entry.text().split_at(entry.text().rfind('=').map_or(0, |at| at + 1));
                let Some(real) = self.links.get(&(file.clone(), name.to_owned())) else { continue };
                let copy = match kustomization::file_in(real) {
                    Some(below) => format!("../{}", folder_of(&below)),
                    None => {
                        // A generator takes its key from the name.
                        let copy = format!("{index}/{}", Path::new(name).file_name().unwrap_or_default().display());
                        scratch.write(folder.join(&copy), tree::bytes(real)?)?;
                        copy
                    }
                };
                *entry = format!("{key}{copy}").into();
            }
            scratch.write(folder.join(KUSTOMIZATION), kustomization.to_string())?;
        }
        let name = tree.name(&self.root);
        let built =
            kustomize::build(&scratch.path(folder_of(&self.root)), Path::new(&name).parent().unwrap_or(Path::new("")));
        let built = built.map_err(|error| error.cause.in_path(Path::new(&name)))?;
        Ok(built.into_iter().map(|object| Document::new(object.value, &name)).collect())
    }
}

/// What kustomize makes of these objects with `edits`, which may name no file.
pub(super) fn transform(objects: &[Document], edits: &Value) -> Result<Vec<Value>, Hindrance> {
    if !paths_in(&mut edits.clone()).is_empty() {
        return Err(Hindrance::NotRendered("a component or patch file of a folder that is not at hand"));
    }
    let scratch = Scratch::new()?;
    scratch.write(
        "objects.yaml",
        objects.iter().map(|object| format!("---\n{}\n", as_yaml(&object.value))).collect::<String>(),
    )?;
    scratch.write(KUSTOMIZATION, edited(json!({"resources": ["objects.yaml"]}), edits).to_string())?;
    let built = kustomize::build(&scratch.path(""), Path::new("")).map_err(|error| error.cause)?;
    Ok(built.into_iter().map(|object| object.value).collect())
}

/// JSON, in which no text can pass for a boolean or a number. The comment keeps kustomize from reading it as one document.
pub(super) fn as_yaml(value: &Value) -> String {
    format!("#\n{value}")
}

/// The fields of a kustomization that may change this object.
pub(super) fn influences(kustomization: &Value, object: &Document) -> Vec<Value> {
    let mut found = Vec::new();
    for (key, value) in kustomization.as_object().into_iter().flatten() {
        match key.as_str() {
            key if WITHOUT_EFFECT.contains(&key) || json::is_blank(value) => {}
            "namespace" if object.namespace() == value.as_str() => {}
            key if key.starts_with("patches") => {
                found.extend(value.items().iter().filter(|patch| may_hit(patch, object)).cloned());
            }
            _ => found.push(json!({key: value})),
        }
    }
    found
}

/// Lists grow, mappings are merged, and anything else is replaced.
fn edited(mut kustomization: Value, edits: &Value) -> Value {
    for (key, edit) in edits.as_object().into_iter().flatten().filter(|(_, edit)| !json::is_blank(edit)) {
        match (&mut kustomization[key], edit.clone()) {
            (Value::Array(own), Value::Array(more)) => own.extend(more),
            (Value::Object(own), Value::Object(more)) => own.extend(more),
            (own, edit) => *own = edit,
        }
    }
    kustomization
}

/// Each text that names a file or folder, with the field that it is in.
fn paths_in(kustomization: &mut Value) -> Vec<(String, &mut Value)> {
    fn each(value: &mut Value) -> Vec<&mut Value> {
        match value {
            Value::Array(items) => items.iter_mut().collect(),
            value => vec![value],
        }
    }
    fn under<'a>(value: &'a mut Value, keys: &'static [&str]) -> Vec<&'a mut Value> {
        let fields = each(value).into_iter().filter_map(Value::as_object_mut).flatten();
        fields
            .filter(|(key, _)| keys.contains(&key.to_lowercase().as_str()))
            .flat_map(|(_, field)| each(field))
            .collect()
    }
    let mut paths = Vec::new();
    for (key, value) in kustomization.as_object_mut().into_iter().flatten() {
        // kustomize reads its keys in any case.
        let key = key.to_lowercase();
        let entries = match key.as_str() {
            "resources" | "bases" | "components" | "crds" | "configurations" => each(value),
            "generators" | "transformers" | "validators" | "patchesstrategicmerge" => {
                let is_inline = |entry: &&mut Value| entry.text().contains(['\n', '{']);
                each(value).into_iter().filter(|entry| !is_inline(entry)).collect()
            }
            "patches" | "patchesjson6902" | "replacements" | "openapi" => under(value, &["path"]),
            "configmapgenerator" | "secretgenerator" => under(value, &["files", "envs", "env"]),
            _ => Vec::new(),
        };
        paths.extend(entries.into_iter().filter(|entry| !entry.text().is_empty()).map(|entry| (key.clone(), entry)));
    }
    paths
}

fn is_remote(entry: &str) -> bool {
    entry.contains("://") || entry.starts_with("git@") || entry.starts_with("github.com/")
}
