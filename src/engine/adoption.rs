//! When a running pod may be counted as updated without a restart.

use std::collections::BTreeSet;

use crate::k8s::write::LAST_APPLIED;
use crate::model::nodes::{Revision, RevisionSource};
use crate::operator::labels;
use crate::operator::pod_inputs::Input;
use crate::operator::template::{Difference, Template};

/// Keys that deployment tools write for their own bookkeeping, and that nothing in a pod acts on.
const INERT_KEYS: [&str; 8] = [
    LAST_APPLIED,
    labels::NUDGE,
    "helm.sh/chart",
    "app.kubernetes.io/version",
    "app.kubernetes.io/instance",
    "kubernetes.io/change-cause",
    "chart",
    "heritage",
];
/// Whoever sets this wants a restart. Losing it, as when the operator undoes a `kubectl rollout restart`, asks for none.
const RESTARTED_AT: &str = "kubectl.kubernetes.io/restartedAt";
const INERT_DOMAINS: [&str; 4] = ["helm.sh", "argocd.argoproj.io", "toolkit.fluxcd.io", "fluxcd.io"];

pub fn is_bookkeeping(key: &str) -> bool {
    let domain = key.split_once('/').map_or("", |(domain, _)| domain);
    let is_within =
        |known: &&str| domain.strip_suffix(known).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'));
    INERT_KEYS.contains(&key) || INERT_DOMAINS.iter().any(is_within)
}

/// Whether a running node can do without this difference. `opted_in` are further keys that the user vouches for.
pub fn is_harmless(difference: &Difference, opted_in: &BTreeSet<String>) -> bool {
    match difference {
        Difference::Input(input) => *input == Input::Seeds,
        Difference::Label(key) | Difference::Annotation(key) => {
            let is_the_operators = key.starts_with("scylla/") || key.contains(labels::DOMAIN);
            is_bookkeeping(key) || (opted_in.contains(key) && !is_the_operators)
        }
    }
}

/// The same, for a pod that is to be on the template `to`.
pub fn needs_no_restart(difference: &Difference, to: &Template, opted_in: &BTreeSet<String>) -> bool {
    match difference {
        Difference::Annotation(key) if key == RESTARTED_AT && !to.metadata.annotations.contains_key(key) => true,
        _ => is_harmless(difference, opted_in),
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AdoptionVerdict {
    Adopt,
    Restart,
    /// The live revisions differ in something that no known input accounts for.
    Unexplained,
}

/// What it takes to bring a pod from one revision to another.
pub fn verdict(from: &Revision, to: &Revision, opted_in: &BTreeSet<String>) -> AdoptionVerdict {
    let differences = from.template.differences(&to.template);
    if !differences.iter().all(|difference| needs_no_restart(difference, &to.template, opted_in)) {
        return AdoptionVerdict::Restart;
    }
    match (&from.source, &to.source) {
        (RevisionSource::Unread, _) | (_, RevisionSource::Unread) => AdoptionVerdict::Restart,
        (RevisionSource::Observed { runtime_spec: old }, RevisionSource::Observed { runtime_spec: new })
            if old != new =>
        {
            AdoptionVerdict::Unexplained
        }
        _ => AdoptionVerdict::Adopt,
    }
}
