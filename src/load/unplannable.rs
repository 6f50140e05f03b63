//! Input that may change a database in a way that we cannot plan. It is an error, so that it never passes a gate unseen.

use super::LoadError;
use super::configuration::Configuration;
use super::sorting::{self, Sorted};
use crate::checks::unsupported_kind::UNSUPPORTED_KIND;
use crate::k8s::meta::Id;
use crate::manifest::gitops::Unplannable;
use crate::manifest::{self, Document};
use crate::util::terminal::complain;

/// What cannot be planned whether or not it has changed.
pub fn refuse_present(desired: &Sorted, configuration: &Configuration) -> Result<(), manifest::ManifestError> {
    let refuse = |document| refuse(document, "cannot be planned, only ScyllaClusters can", configuration);
    desired.unsupported.iter().try_for_each(refuse)
}

/// For a current side whose objects are deleted if the input lacks them.
pub fn refuse_removals(current: &[Document], desired: &Sorted, configuration: &Configuration) -> Result<(), LoadError> {
    for old in current.iter().filter(|old| sorting::is_unsupported(old)) {
        if !desired.unsupported.iter().any(|new| new.may_be(old)) {
            refuse(old, "was removed, and that cannot be planned", configuration).map_err(about_the_change)?;
        }
    }
    Ok(())
}

pub fn refuse_change(refusal: &Unplannable, configuration: &Configuration) -> Result<(), LoadError> {
    let refused = refuse(&refusal.document, &refusal.why, configuration);
    refused.map_err(if refusal.is_of_the_past { about_the_change } else { LoadError::from })
}

/// For a change that the object's own lines do not show.
pub fn refuse_unplanned(document: &Document, why: &str, configuration: &Configuration) -> Result<(), LoadError> {
    refuse(document, why, configuration).map_err(about_the_change)
}

/// The object is on the current side, but the fault is not.
fn about_the_change(error: manifest::ManifestError) -> LoadError {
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
