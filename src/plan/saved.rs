//! The file that `plan --out` writes and `apply --safe --plan` reads.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::input::plan_input::PlanInput;
use crate::k8s::meta::Id;
use crate::k8s::{diff, write};
use crate::manifest::{Location, ManifestError};
use crate::model::member::DatabaseMember;
use crate::model::settings::Settings;
use crate::scylladb::keyspace::Keyspace;
use crate::util::json::{Lenient, or_empty};

const KIND: &str = "SavedPlan";
const PLAIN_FORMAT: u32 = 1;
/// With members in several Kubernetes clusters, of which the first release would lock only one.
const MEMBERS_FORMAT: u32 = 2;

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct File {
    kind: String,
    format_version: u32,
    plans: Vec<SavedPlan>,
}

/// What a plan was made from. Its steps are worked out again when it is applied, from the cluster as it is then.
#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SavedPlan {
    pub target: Id,
    /// None if the plan creates the object.
    uid: Option<String>,
    /// The labels, annotations and spec that were current.
    current: Value,
    pub manifest: Value,
    pub settings: Settings,
    /// What the nodes showed. It counts only if they cannot be asked again.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub seen_keyspaces: Option<Arc<[Keyspace]>>,
    /// All members of its database, if that is in several Kubernetes clusters.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub members: Vec<DatabaseMember>,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum StalePlan {
    #[error("the plan was made for another object: {0} has been deleted or created since, or is in another cluster")]
    OtherObject(Id),
    #[error("the plan is stale: {0} has changed since it was made, in {1}")]
    Changed(Id, String),
}

impl SavedPlan {
    /// None for a plan that was made against a plain manifest, which cannot tell one object from another.
    pub fn of(input: &PlanInput) -> Option<Self> {
        let uid = or_empty(&input.stored)["metadata"]["uid"].as_str().map(str::to_owned);
        (uid.is_some() || !input.before.exists).then(|| Self {
            members: input.membership().map(|membership| membership.all.clone()).unwrap_or_default(),
            target: input.id().clone(),
            uid,
            current: write::user_part(or_empty(&input.stored)),
            manifest: input.manifest.value.clone(),
            settings: input.settings.clone(),
            seen_keyspaces: input.seen_keyspaces().cloned(),
        })
    }

    pub fn datacenter(&self) -> &str {
        self.manifest["spec"]["datacenter"]["name"].text()
    }

    /// `stored` is the object as it is now, or null. Its status does not count.
    pub fn check(&self, stored: &Value) -> Result<(), StalePlan> {
        if stored["metadata"]["uid"].as_str() != self.uid.as_deref() {
            return Err(StalePlan::OtherObject(self.target.clone()));
        }
        diff::summary(&self.current, &write::user_part(stored))
            .map_or(Ok(()), |fields| Err(StalePlan::Changed(self.target.clone(), fields)))
    }
}

pub fn encode(plans: Vec<SavedPlan>) -> serde_json::Result<String> {
    let format_version = if plans.iter().all(|plan| plan.members.is_empty()) { PLAIN_FORMAT } else { MEMBERS_FORMAT };
    serde_json::to_string_pretty(&File { kind: KIND.to_owned(), format_version, plans })
}

pub fn decode(text: &str, file: &str) -> Result<Vec<SavedPlan>, ManifestError> {
    let refuse = |cause: String| ManifestError::at(Location::whole_file(file), cause);
    let value = serde_json::from_str::<Value>(text).ok().filter(|value| value["kind"] == KIND);
    let value = value.ok_or_else(|| refuse("this is not a file from `kubectl scylla plan --out`".into()))?;
    if value["formatVersion"] != PLAIN_FORMAT && value["formatVersion"] != MEMBERS_FORMAT {
        return Err(refuse(format!(
            "this plan is in format {}, which needs a later release of the plugin",
            value["formatVersion"]
        )));
    }
    Ok(File::deserialize(&value).map_err(|error| refuse(error.to_string()))?.plans)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_format_opens_whole() {
        let texts = [
            include_str!("../../testdata/formats/saved-plan-1.json"),
            include_str!("../../testdata/formats/saved-plan-2.json"),
        ];
        for text in texts {
            let rewritten = encode(decode(text, "plan.json").unwrap()).unwrap();
            crate::util::json::assert_kept(
                &serde_json::from_str(text).unwrap(),
                &serde_json::from_str(&rewritten).unwrap(),
            );
        }
    }
}
