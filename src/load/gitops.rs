//! Both sides as Flux and Argo CD deploy them. Input without their objects passes straight through.

use std::collections::BTreeSet;

use super::configuration::Configuration;
use super::sorting::{self, Sorted};
use super::{LoadError, collateral, unplannable};
use crate::k8s::meta::Id;
use crate::k8s::write;
use crate::k8s::writer::Writer;
use crate::manifest::gitops::{self, Baseline, Charts, Comparison, GitOpsSide, GivenChart, Tree, Unchanged};
use crate::manifest::{Document, ManifestError, Source};
use crate::util::terminal::complain;

pub struct GitOpsRequest<'a> {
    pub baseline: Baseline,
    pub unchanged: Unchanged,
    pub charts: &'a [GivenChart],
    /// From `--namespace`.
    pub namespace: Option<&'a str>,
    pub configuration: &'a Configuration,
}

pub struct Sides {
    pub current: Vec<Document>,
    pub desired: Sorted,
    /// Something that may make a cluster is left out, since it has not changed.
    pub has_unchanged: bool,
}

impl GitOpsRequest<'_> {
    /// `trees` gives the files of the current and of the desired side, and is called only if they are needed.
    pub fn compare(
        &self,
        mut current: Vec<Document>,
        mut desired: Vec<Document>,
        trees: impl FnOnce() -> Result<[Tree; 2], ManifestError>,
    ) -> Result<Sides, LoadError> {
        if self.baseline == Baseline::Files {
            keep_what_stays(&mut current, &mut desired);
        }
        let is_lost = |old: &Document| gitops::is_a_foundation(old) && !desired.iter().any(|new| new.may_be(old));
        let loses_a_foundation = self.baseline == Baseline::Pruned && current.iter().any(is_lost);
        let comparison = if loses_a_foundation || current.iter().chain(&desired).any(gitops::is_a_deployer) {
            let [old, new] = trees()?;
            let old = GitOpsSide::new(current, old, self.namespace, self.charts);
            let new = GitOpsSide::new(desired, new, self.namespace, self.charts);
            let has_peers = self.configuration.has_databases();
            gitops::compare(&old, &new, self.baseline, self.unchanged, has_peers, &Charts::new(self.charts))
        } else {
            Comparison { current, desired, ..Comparison::default() }
        };
        if self.baseline == Baseline::Pruned {
            let rendered: Vec<_> = comparison.current.iter().filter(|object| object.is_rendered()).collect();
            collateral::refuse(&rendered, &Vec::from_iter(&comparison.desired), self.configuration)?;
        }
        let sides = accept(comparison, self.configuration)?;
        if self.baseline == Baseline::Pruned {
            unplannable::refuse_removals(&sides.current, &sides.desired, self.configuration)?;
        }
        Ok(sides)
    }
}

/// The input's own clusters as their deployers would write them. None that only a chart makes is among them.
pub fn delivered(
    desired: Vec<Document>,
    places: &[Source],
    namespace: Option<&str>,
    configuration: &Configuration,
) -> Result<Sorted, LoadError> {
    let comparison = if desired.iter().any(gitops::is_a_deployer) {
        gitops::as_delivered(
            &GitOpsSide::new(desired.clone(), Tree::of_work_tree(places, &[]), namespace, &[]),
            &desired,
        )
    } else {
        Comparison { desired, ..Comparison::default() }
    };
    Ok(accept(comparison, configuration)?.desired)
}

fn accept(comparison: Comparison, configuration: &Configuration) -> Result<Sides, LoadError> {
    let Comparison { current, desired, refusals, warnings, has_unchanged } = comparison;
    refusals.iter().try_for_each(|refusal| unplannable::refuse_change(refusal, configuration))?;
    let desired = sorting::sort(desired)?;
    unplannable::refuse_present(&desired, configuration)?;
    warnings.iter().for_each(|warning| complain("warning", warning));
    Ok(Sides { current, desired, has_unchanged })
}

/// What an export has and the input lacks stays as it is. Its deployers are none of this input's business, and its
/// ConfigMaps and repositories serve both sides.
fn keep_what_stays(current: &mut Vec<Document>, desired: &mut Vec<Document>) {
    let stays = |old: &Document| write::came_from_a_cluster(&old.value) && !desired.iter().any(|new| new.may_be(old));
    current.retain(|old| !gitops::is_a_deployer(old) || !stays(old));
    if desired.iter().any(gitops::is_a_deployer) {
        let is_referred_to = |old: &&Document| {
            matches!(old.kind(), "ConfigMap" | "Secret" | "SealedSecret")
                || old.api_version().starts_with("source.toolkit.fluxcd.io/")
        };
        let staying: Vec<_> = current.iter().filter(is_referred_to).filter(|old| stays(old)).cloned().collect();
        desired.extend(staying);
    }
}

/// The releases that make the desired clusters.
pub struct Releases {
    writers: Vec<Writer>,
    pub namespaces: BTreeSet<String>,
}

impl Releases {
    pub fn of(clusters: &[(Id, Document)]) -> Self {
        let made = clusters.iter().filter_map(|(id, cluster)| Some((cluster.release()?.clone(), id.namespace.clone())));
        let (writers, namespaces) = made.unzip();
        Self { writers, namespaces }
    }

    /// Whether a current cluster that the input lacks goes, with or without `--prune`, since its release no longer makes it.
    pub fn delete(&self, current: &Document) -> bool {
        current.release().is_some() || self.writers.iter().any(|writer| writer.wrote(&current.value))
    }
}
