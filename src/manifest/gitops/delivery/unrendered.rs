//! What makes a cluster of files in a way that we cannot follow. All that goes into it is noted, so that a change shows.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::Delivery;
use crate::manifest::gitops::carrier::Carrier;
use crate::manifest::gitops::hindrance::Hindrance;
use crate::manifest::gitops::overlay::Overlay;
use crate::manifest::gitops::patches::{names_a_cluster, patches_in};
use crate::manifest::gitops::release::{Chart, chart_in, folders_of_a_set, read_all, shows_scylla};
use crate::manifest::gitops::side::Deployed;
use crate::manifest::gitops::{is_a_database, tree};
use crate::manifest::{Document, folder, kustomization};
use crate::util::json::Lenient;

/// The cause, and all that may change the result.
type Unrendered = (Hindrance, Vec<Value>);

impl Delivery {
    pub(super) fn unrendered(&self, carrier: &Carrier) -> Option<Unrendered> {
        let overlay = carrier.overlay.as_ref()?;
        let of_a_plugin = carrier.has_a_plugin.then(|| self.read_by_a_plugin(overlay.root.parent()?));
        of_a_plugin.flatten().or_else(|| self.inflated(overlay))
    }

    /// A plugin may read any file of its folder.
    fn read_by_a_plugin(&self, folder: &Path) -> Option<Unrendered> {
        let tree = &self.side.tree;
        let files = tree.files(&format!("{}/*", tree.relative(folder)));
        let contents: Vec<_> = files.iter().map(|(_, file)| tree::contents(file)).collect();
        contents.iter().any(shows_scylla).then_some((Hindrance::NotRendered("a plugin of Argo CD"), contents))
    }

    /// The `helmCharts` of its kustomizations.
    fn inflated(&self, overlay: &Overlay) -> Option<Unrendered> {
        let tree = &self.side.tree;
        let mut influences = Vec::new();
        for (file, kustomization) in &overlay.kustomizations {
            let home = kustomization["helmGlobals"]["chartHome"].as_str().unwrap_or("charts");
            for chart in kustomization["helmCharts"].items() {
                let name = chart["name"].text();
                let values = chart["additionalValuesFiles"].items().iter().chain([&chart["valuesFile"]]);
                let paths =
                    values.filter_map(Value::as_str).map(str::to_owned).chain(chart_in(&format!("{home}/{name}")));
                let paths = paths.map(|path| format!("{}/../{path}", tree.relative(file))).collect();
                let files = read_all(paths, tree).into_iter().map(|(.., contents)| contents);
                let own: Vec<_> = files.chain([chart.clone()]).collect();
                if Chart::named(name, &[]).may_make_a_cluster(|| own.iter().any(shows_scylla)) {
                    influences.extend(own);
                }
            }
        }
        let hindrance = Hindrance::NotRendered("a chart inside a kustomization");
        (!influences.is_empty()).then(|| (hindrance, [influences, overlay.influences_on_any_cluster()].concat()))
    }

    /// The clusters and releases in the folders of an ApplicationSet that nothing else has led to.
    pub(super) fn behind_a_set(&self, set: &Deployed) -> Option<Unrendered> {
        if set.document.kind() != "ApplicationSet" {
            return None;
        }
        let tree = &self.side.tree;
        let files = folders_of_a_set(set.spec(), tree).into_iter().flat_map(|path| tree.files(&format!("{path}/*")));
        let files = with_their_bases(files.map(|(_, file)| file).filter(|file| folder::is_manifest(file)));
        let given = with_their_bases(self.input.keys().cloned());
        let is_unseen = |object: &&Document| {
            (is_a_database(object) || self.may_make_a_cluster(&Deployed::new((*object).clone(), false)))
                && !self.side.objects.iter().any(|other| other.document.may_be(object))
        };
        let mut first = None;
        let mut influences = vec![json!([set.spec()["generators"], set.spec()["template"]])];
        for file in files.difference(&given).filter_map(|file| tree.confine(file)) {
            let objects = tree.objects_in(&file).unwrap_or_default();
            let unseen: Vec<_> = objects.iter().filter(is_unseen).map(|object| object.value.clone()).collect();
            if unseen.is_empty() {
                let is_an_influence =
                    |own: &Value| shows_scylla(own) || patches_in(own).into_iter().any(names_a_cluster);
                influences.extend(Some(tree::contents(&file)).filter(is_an_influence));
            } else {
                first.get_or_insert_with(|| tree.relative(&file));
                influences.extend(unseen);
            }
        }
        Some((Hindrance::BehindASet(first?), influences))
    }

    pub(super) fn note_blind_spot(&mut self, deployer: &Deployed, found: Option<Unrendered>) {
        if let Some((hindrance, influences)) = found {
            let mut blind_spot = deployer.clone();
            blind_spot.add_doubt(hindrance, influences);
            self.side.blind_spots.push(blind_spot);
        }
    }
}

/// These files, and all that the kustomizations among them read.
fn with_their_bases(files: impl Iterator<Item = PathBuf>) -> BTreeSet<PathBuf> {
    let mut all = BTreeSet::new();
    for file in files {
        if kustomization::is_named(&file) {
            all.extend(kustomization::reach(&file));
        }
        all.insert(file);
    }
    all
}
