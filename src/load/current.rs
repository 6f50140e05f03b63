//! The current side, from files.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::Arc;

use crate::checks::no_current_cluster::NO_CURRENT_CLUSTER;
use crate::input::evidence::Notes;
use crate::input::transition::Transition;
use crate::k8s::meta::Id;
use crate::manifest::{self, Depth, Document, MustGather, NodetoolLog};
use crate::model::assumption::{Assumption, AssumptionId};
use crate::model::finding::Finding;

pub struct Current {
    pub documents: Vec<Document>,
    pub nodetool: Vec<NodetoolLog>,
    pub provenance: Provenance,
}

/// Where it came from, which tells how far to trust the absence of a cluster.
#[derive(Clone)]
pub enum Provenance {
    /// If they have no cluster at all, that may be a mishap.
    Files,
    /// An empty List or /dev/null, which says that there is nothing.
    PlainlyEmpty,
    /// The input's own past, which lacks the desired files that git does not know.
    Revision { untracked: BTreeSet<Arc<str>> },
}

impl Current {
    pub fn load(paths: &[PathBuf], depth: Depth) -> Result<Self, manifest::ManifestError> {
        let mut documents = Vec::new();
        let mut nodetool = Vec::new();
        for path in paths {
            if MustGather::detect(path) {
                let gathered = MustGather::read(path)?;
                documents.extend(gathered.documents);
                nodetool.extend(gathered.nodetool);
            } else {
                documents.extend(manifest::load(path, depth)?);
            }
        }
        let is_a_list =
            |path: &PathBuf| path.is_file() && manifest::read_text(path).is_ok_and(|text| manifest::has_a_list(&text));
        let is_plainly_empty = documents.is_empty() && paths.iter().all(|path| path == "/dev/null" || is_a_list(path));
        Ok(Self {
            documents,
            nodetool,
            provenance: if is_plainly_empty { Provenance::PlainlyEmpty } else { Provenance::Files },
        })
    }
}

impl Provenance {
    /// Says where a cluster has moved from, or why it may be no creation after all.
    pub fn notes(&self, transition: &Transition, stored: &BTreeMap<Id, Document>) -> Notes {
        let file = transition.manifest.location().file;
        let doubt = |lack: &str| {
            let id = NO_CURRENT_CLUSTER;
            Finding::new(id, format!("This is planned as a creation, but {lack}."), id.advice)
        };
        match (self, stored.get(transition.id()).map(|old| old.location().file)) {
            (Self::Revision { .. }, Some(former))
                if !former.ends_with(&format!(":{file}")) && transition.manifest.release().is_none() =>
            {
                Assumption::new(AssumptionId::MovedManifest, format!("It is the cluster that was in {former}.")).into()
            }
            (Self::Revision { untracked }, None) if untracked.contains(&file) => {
                doubt("git does not track this manifest").into()
            }
            (Self::Files, None) if stored.is_empty() => doubt("--current has no ScyllaCluster at all").into(),
            _ => Notes::default(),
        }
    }
}
