//! What deploys a folder: a Flux Kustomization, one source of an Application, or a kustomization that nothing names.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use walkdir::WalkDir;

use super::hindrance::Hindrance;
use super::overlay::Overlay;
use super::release::{is_application, is_release};
use super::side::{Deployed, GitOpsSide};
use super::{argo, flux, is_a_database, is_flux_kustomization};
use crate::k8s::injected::Tool;
use crate::k8s::meta::Id;
use crate::k8s::path;
use crate::k8s::write::Via;
use crate::k8s::writer::{Link, Writer};
use crate::manifest::{Document, folder, kustomization};
use crate::util::json::Lenient;

pub(super) struct Carrier {
    pub object: Deployed,
    pub label: String,
    /// Fields of a kustomization.
    pub edits: Value,
    /// None where its folder is not at hand.
    pub overlay: Option<Overlay>,
    pub may_read_this_repository: bool,
    pub has_a_plugin: bool,
    way: Way,
}

enum Way {
    Flux,
    Argo,
    Kustomize,
}

impl Carrier {
    /// None for any other object, and several for an Application with several folders.
    pub fn all_of(object: &Deployed, side: &GitOpsSide) -> Vec<Self> {
        let spec = object.spec();
        if is_flux_kustomization(&object.document) {
            let is_here = flux::is_this_repository(&spec["sourceRef"], object, side);
            let path = spec["path"].as_str().or(spec["sourceRef"].is_object().then_some("."));
            let folder = path.filter(|_| is_here).and_then(|path| side.tree.find(path).ok());
            let edits = flux::edits(spec, folder.as_deref());
            let carrier = Self::new(object, Way::Flux, edits, folder, flux_listing, side);
            return vec![Self { may_read_this_repository: is_here, ..carrier }];
        }
        if !is_application(&object.document) {
            return Vec::new();
        }
        let of_source = |source: argo::ArgoSource| {
            let edits = source.edits();
            let listing = |folder: &Path| argo_listing(folder, &source.value["directory"]);
            let mut carrier = Self::new(object, Way::Argo, edits, source.folder.clone().ok(), listing, side);
            if source.has_a_plugin() {
                carrier
                    .object
                    .add_doubt(Hindrance::NotRendered("a plugin of Argo CD"), [source.value["plugin"].clone()]);
            }
            let may_read_this_repository = side.tree.may_be_at(source.value["repoURL"].text());
            Self { may_read_this_repository, has_a_plugin: source.has_a_plugin(), ..carrier }
        };
        argo::sources(object, side).into_iter().filter(argo::ArgoSource::is_a_folder).map(of_source).collect()
    }

    pub fn of_kustomization(file: &Path, side: &GitOpsSide) -> Self {
        let value = json!({"kind": "kustomization", "metadata": {"name": side.tree.relative(file)}});
        let object = Deployed::new(Document::new(value, &side.tree.name(file)), true);
        let carrier =
            Self::new(&object, Way::Kustomize, json!({}), file.parent().map(Path::to_owned), |_| Vec::new(), side);
        Self { label: side.tree.relative(file), ..carrier }
    }

    fn new(
        object: &Deployed,
        way: Way,
        edits: Value,
        folder: Option<PathBuf>,
        listing: impl FnOnce(&Path) -> Vec<String>,
        side: &GitOpsSide,
    ) -> Self {
        let overlay = folder.filter(|folder| folder.is_dir());
        let overlay = overlay.map(|folder| Overlay::gather(&folder, &edits, || listing(&folder), &side.tree));
        let overlay = overlay.filter(|overlay| is_of_this_side(overlay, side));
        let label = format!("{} {}", object.document.kind(), object.document.name());
        Self { object: object.clone(), label, edits, overlay, may_read_this_repository: true, has_a_plugin: false, way }
    }

    /// Where its objects go, or those of them that name no namespace.
    pub fn namespace(&self) -> Option<&str> {
        let default = self.object.spec()["destination"]["namespace"].as_str();
        self.edits["namespace"].as_str().or(default).filter(|namespace| !namespace.is_empty())
    }

    /// The Kubernetes cluster that it writes to.
    pub fn destination(&self) -> Value {
        match self.way {
            Way::Argo => argo::destination(self.object.spec()),
            Way::Flux | Way::Kustomize => self.object.spec()["kubeConfig"].clone(),
        }
    }

    pub fn substitutes(&self) -> bool {
        matches!(self.way, Way::Flux) && self.object.spec()["postBuild"].is_object()
    }

    /// What its tool does to an object last, as it writes it. `chosen` is from `--namespace`.
    pub fn finish(&self, document: &mut Document, link: Link, chosen: Option<&str>) {
        match self.way {
            Way::Flux => {
                flux::add_common_metadata(&mut document.value, self.object.spec());
                let id = Id::of(&self.object.document.value);
                document.writer =
                    Some(Writer { tool: Tool::FluxKustomize, id, via: Some(Via::ServerSide), link }.into());
            }
            Way::Argo => {
                if document.namespace().or(chosen).is_none() {
                    path::Path::of("metadata.namespace").set(&mut document.value, self.namespace().into());
                }
                document.writer = Some(argo::writer(&self.object.document, &document.value, link).into());
            }
            Way::Kustomize => {}
        }
    }
}

/// A folder on disk stands for neither the other side nor a cluster or release that the input has its own copy of, as
/// from a pipe.
fn is_of_this_side(overlay: &Overlay, side: &GitOpsSide) -> bool {
    let tree = &side.tree;
    let is_shared = tree.is_shared(&overlay.root);
    let is_a_copy = |object: &&Deployed| {
        let document = &object.document;
        let is_elsewhere = |file: PathBuf| is_shared && overlay.files().all(|own| *own != file);
        object.is_input
            && (is_a_database(document) || is_release(document))
            && object.route.iter().all(|hop| hop.folder.is_none())
            && tree.file_of(document).is_none_or(is_elsewhere)
    };
    let holds = |copy: &Deployed| {
        let mut objects = overlay.resources.iter().filter_map(|file| tree.objects_in(file).ok());
        objects.any(|objects| objects.iter().any(|own| own.may_be(&copy.document)))
    };
    !overlay.files().any(|file| tree.is_the_other_sides(file)) && !side.objects.iter().filter(is_a_copy).any(holds)
}

/// Every YAML file below, and in the place of a folder that has a kustomization, that.
fn flux_listing(folder: &Path) -> Vec<String> {
    let mut listing = Vec::new();
    let mut walk = WalkDir::new(folder).min_depth(1).sort_by_file_name().into_iter();
    while let Some(Ok(entry)) = walk.next() {
        let path = entry.path();
        if entry.file_type().is_dir() {
            let is_skipped = folder::is_gits_own(&entry) || entry.file_name() == ".github";
            if is_skipped || kustomization::file_in(path).is_some() {
                listing.extend((!is_skipped).then(|| name_in(folder, path)));
                walk.skip_current_dir();
            }
        } else if path.extension().is_some_and(|ending| ending == "yaml" || ending == "yml") && has_objects(path) {
            listing.push(name_in(folder, path));
        }
    }
    listing
}

fn argo_listing(folder: &Path, options: &Value) -> Vec<String> {
    let depth = if options["recurse"] == true { folder::Depth::Recursive } else { folder::Depth::Shallow };
    let files = folder::manifests_in(folder, depth).unwrap_or_default();
    let [include, exclude] =
        ["include", "exclude"].map(|key| Some(options[key].text()).filter(|glob| !glob.is_empty()));
    let is_chosen = |name: &String| {
        include.is_none_or(|glob| argo::fits(glob, ".*", name))
            && !exclude.is_some_and(|glob| argo::fits(glob, ".*", name))
    };
    files.iter().filter(|file| has_objects(file)).map(|file| name_in(folder, file)).filter(is_chosen).collect()
}

/// A file that may hold a cluster and cannot be read counts, so that its fault comes to light.
fn has_objects(file: &Path) -> bool {
    file.is_file() && !folder::load_among_others(file, file).is_ok_and(|objects| objects.is_empty())
}

fn name_in(folder: &Path, file: &Path) -> String {
    file.strip_prefix(folder).unwrap_or(file).to_string_lossy().replace('\\', "/")
}
