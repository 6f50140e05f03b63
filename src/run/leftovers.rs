//! What is looked at before `--resume` may say that there is nothing to resume.

use super::RunError;
use crate::client::api::{Address, Api};
use crate::k8s::kind::Kind;
use crate::k8s::meta::Id;
use crate::load::pairing::Namespace;
use crate::model::target;
use crate::operator::labels;
use crate::operator::names::journal_name;
use crate::util::json::Lenient;

/// For a cluster that has no journal: fails if it is still held, is not there, or another namespace has the journal.
pub async fn require_none(api: &Api, id: &Id, exists: bool, namespace: &Namespace) -> Result<(), RunError> {
    let sets = Address::all(Kind::StatefulSet, &id.namespace).labelled(format!("{}={}", labels::CLUSTER, id.name));
    if exists && api.read(&sets).await?.iter().any(|set| set.annotation(labels::HOLD).is_some()) {
        return Err(RunError::HeldWithoutJournal { id: id.clone(), command: target::command("apply --safe", id) });
    }
    // Whoever names the namespace of a cluster that is there means that one, as a script that resumes until done does.
    if exists && matches!(namespace, Namespace::Chosen(_)) {
        return Ok(());
    }
    match (unfinished_namesake(api, id).await, exists) {
        (Some(other), true) => Err(RunError::Elsewhere { id: id.clone(), other }),
        (Some(other), false) => Err(RunError::OnlyElsewhere { id: id.clone(), other }),
        (None, true) => Ok(()),
        (None, false) => Err(RunError::NoCluster(id.clone())),
    }
}

/// A cluster of the same name that has a journal, as far as we may look.
async fn unfinished_namesake(api: &Api, id: &Id) -> Option<Id> {
    let namesakes = Address::all(Kind::ScyllaCluster, "").with("fieldSelector", format!("metadata.name={}", id.name));
    for other in api.read(&namesakes).await.ok()?.iter().map(Id::of).filter(|other| other != id) {
        if let Ok(Some(_)) = api.get(&Address::one(Kind::ConfigMap, &other.namespace, &journal_name(&other))).await {
            return Some(other);
        }
    }
    None
}
