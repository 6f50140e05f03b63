//! Input that may change a database in a way that we cannot plan. It is an error, so that it never passes a gate unseen.

use super::LoadError;
use super::configuration::Configuration;
use super::sorting::{self, Sorted};
use crate::checks::unsupported_kind::UNSUPPORTED_KIND;
use crate::k8s::kind::KIND;
use crate::k8s::meta::Id;
use crate::k8s::write;
use crate::manifest::gitops::{self, GitOpsSide, Tree};
use crate::manifest::{self, Document};
use crate::util::terminal::complain;

/// What is known of the time before the change.
pub struct Past<'a> {
    pub documents: &'a [Document],
    /// Whether what the input lacks is deleted. If not, an export's other objects are none of this input's business.
    pub is_pruned: bool,
}

/// What cannot be planned whether or not it has changed.
pub fn refuse_present(desired: &Sorted, configuration: &Configuration) -> Result<(), manifest::ManifestError> {
    for document in &desired.unsupported {
        refuse(document, "cannot be planned, only ScyllaClusters can", configuration)?;
    }
    for document in desired.others.iter().filter(|other| gitops::patches_a_cluster(other, &desired.clusters)) {
        refuse(document, "patches a ScyllaCluster as it is deployed, which cannot be planned", configuration)?;
    }
    Ok(())
}

/// With no past to compare it with, a release of the scylla chart may have changed.
pub fn refuse_releases(desired: &Sorted, tree: Tree, configuration: &Configuration) -> Result<(), LoadError> {
    if !desired.others.iter().any(gitops::is_release) {
        return Ok(());
    }
    let nothing = GitOpsSide::new([], Tree::default());
    let desired = GitOpsSide::new(&desired.others, tree);
    for (release, _) in gitops::changed_releases(&nothing, &desired)? {
        let why = "deploys the scylla chart, which cannot be planned, and only --current or --current-ref can show that it is unchanged";
        refuse(release, why, configuration)?;
    }
    Ok(())
}

/// `trees` gives the files of the current and of the desired side, and is called only if there is a release.
pub fn refuse_changes(
    past: &Past,
    desired: &Sorted,
    trees: impl FnOnce() -> Result<(Tree, Tree), manifest::ManifestError>,
    configuration: &Configuration,
) -> Result<(), LoadError> {
    let stays = |old: &&Document| {
        !past.is_pruned && write::came_from_a_cluster(&old.value) && !desired.others.iter().any(|new| new.may_be(old))
    };
    refuse_removals(past, desired, stays, configuration)?;
    if !past.documents.iter().chain(&desired.others).any(gitops::is_release) {
        return Ok(());
    }
    let (current_tree, desired_tree) = trees()?;
    let current = GitOpsSide::new(past.documents, current_tree);
    let desired = GitOpsSide::new(desired.others.iter().chain(past.documents.iter().filter(stays)), desired_tree);
    for (release, change) in gitops::changed_releases(&current, &desired)? {
        let why = format!("deploys the scylla chart, and {change}. A chart cannot be planned until you render it");
        match refuse(release, &why, configuration) {
            Err(error) if change == gitops::ReleaseChange::Removed => return Err(about_the_change(&error)),
            result => result?,
        }
    }
    Ok(())
}

fn refuse_removals(
    past: &Past,
    desired: &Sorted,
    stays: impl Fn(&&Document) -> bool,
    configuration: &Configuration,
) -> Result<(), LoadError> {
    let former_clusters = || past.documents.iter().filter(|old| old.kind() == KIND);
    for old in past.documents {
        let why = if sorting::is_unsupported(old) {
            if !past.is_pruned || desired.unsupported.iter().any(|new| new.may_be(old)) {
                continue;
            }
            "was removed, and that cannot be planned"
        } else {
            // One that still patches has been refused or allowed already.
            let still_patches = |new: &Document| new.may_be(old) && gitops::patches_a_cluster(new, &desired.clusters);
            if !gitops::patches_a_cluster(old, former_clusters())
                || stays(&old)
                || desired.others.iter().any(still_patches)
            {
                continue;
            }
            "no longer patches a ScyllaCluster, and that cannot be planned"
        };
        refuse(old, why, configuration).map_err(|error| about_the_change(&error))?;
    }
    Ok(())
}

/// The object is on the current side, but the fault is not.
fn about_the_change(error: &manifest::ManifestError) -> LoadError {
    LoadError::Usage(error.to_string())
}

fn refuse(document: &Document, why: &str, configuration: &Configuration) -> Result<(), manifest::ManifestError> {
    let cause = format!("{} {} {why}", document.kind(), document.name());
    if !configuration.allows(&Id::of(&document.value), UNSUPPORTED_KIND) {
        return Err(manifest::ManifestError::at(
            document.location(),
            format!("{cause}; to plan the rest, pass --allow unsupported-kind"),
        ));
    }
    complain("warning", &format!("{}: {cause}", document.location()));
    Ok(())
}
