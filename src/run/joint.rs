//! What ties the journals of an apply to several members together. [`super::custody`] says why they are as they are.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::RunError;
use super::custody::RunPart;
use super::job::JobOrigin;
use super::journal::Journal;
use super::lock::micro_time;
use crate::input::membership::UnreadMember;
use crate::k8s::inventory::Failure;
use crate::model::member::DatabaseMember;
use crate::util::words;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Joint {
    /// The same in all of its journals, from its first run to its last.
    pub apply: String,
    /// Another with each run.
    run: String,
    /// In the order in which they are changed.
    pub members: Vec<DatabaseMember>,
    /// The datacenter whose journal is written first, and removed first.
    pub keeper: String,
    /// Only in the keeper's: the journal of each other datacenter, as this run began with it.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    others: BTreeMap<String, Journal>,
}

impl Joint {
    /// As in `datacenters eu and us`.
    pub fn describe(&self) -> String {
        format!("datacenters {}", words::list(self.members.iter().map(|member| &member.datacenter)))
    }

    /// The members but these datacenters, for a command that was not given their contexts.
    pub fn unseen(&self, seen: &[&str]) -> Vec<UnreadMember> {
        let unseen = |member: &DatabaseMember| UnreadMember {
            context: member.context.clone().unwrap_or_default(),
            what: format!("datacenter {}", member.datacenter),
            failure: Failure::Other("name it with --peer-context".into()),
        };
        self.members.iter().filter(|member| !seen.contains(&member.datacenter.as_str())).map(unseen).collect()
    }

    pub fn is_of(&self, journal: &Journal) -> bool {
        journal.joint().is_some_and(|joint| joint.apply == self.apply)
    }

    /// What a member goes on from, given the keeper's `Joint` and the journal of this apply that the member has.
    ///
    /// A run that was killed before it had written every journal has changed nothing, but what it was asked for stands.
    pub fn journal_of(&self, datacenter: &str, found: Option<&Journal>) -> Option<Journal> {
        match found {
            Some(found) if found.joint().is_some_and(|joint| joint.run == self.run) => Some(found.clone()),
            _ => Some(self.others.get(datacenter)?.clone().in_place_of(found)),
        }
    }
}

/// Makes the journals of these parts those of one run. Returns the order in which they are to be written and locked.
pub fn bind(parts: &mut [RunPart]) -> Result<Vec<usize>, RunError> {
    let mut members: Vec<_> = parts.iter().filter_map(RunPart::member).cloned().collect();
    let mut order: Vec<_> = (0..parts.len()).collect();
    if members.is_empty() {
        return Ok(order);
    }
    let earlier = parts.iter().find_map(|part| part.job.journal.joint()).cloned();
    // A plain journal is the only one there is to find. A new cluster has no uid, so only its journal shows where it is.
    order.sort_by_key(|&index| {
        let is_keeper = earlier.as_ref().is_some_and(|joint| joint.keeper == members[index].datacenter);
        (
            !is_keeper,
            parts[index].job.origin == JobOrigin::New && earlier.is_none(),
            members[index].uid.is_some() && earlier.is_none(),
            &members[index].datacenter,
        )
    });
    let keeper = order[0];
    if let Some(&new) = order[1..].iter().find(|&&index| members[index].uid.is_none()) {
        return Err(RunError::CreatedWithOthers(members[new].datacenter.clone()));
    }

    for (member, part) in members.iter_mut().zip(&*parts) {
        member.is_recreated = part.job.has_work() && part.job.input.settings.grows_volumes;
    }

    let Journal { started_by, started_at, .. } = parts[keeper].job.journal.clone();
    let run = format!("{} {}", micro_time(), std::process::id());
    let mut joint = Joint {
        apply: earlier.map_or_else(|| run.clone(), |joint| joint.apply),
        run,
        keeper: members[keeper].datacenter.clone(),
        members,
        others: BTreeMap::new(),
    };
    let mut others = BTreeMap::new();
    for &index in &order[1..] {
        let journal = &mut parts[index].job.journal;
        (journal.started_by, journal.started_at) = (started_by.clone(), started_at.clone());
        journal.join(joint.clone());
        others.insert(joint.members[index].datacenter.clone(), journal.clone());
    }
    joint.others = others;
    parts[keeper].job.journal.join(joint);
    Ok(order)
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;
    use crate::k8s::meta::Id;
    use crate::run::journal::Direction;

    const SAMPLE: &str = include_str!("../../testdata/formats/journal-2.json");

    #[test]
    fn format_2_opens_whole_and_is_never_taken_for_a_plain_journal() {
        let mut sample: Value = serde_json::from_str(SAMPLE).unwrap();
        crate::util::json::assert_kept(&sample, &json!(Journal::decode(&Id::default(), SAMPLE).unwrap()));
        sample["joint"] = Value::Null;
        assert!(Journal::decode(&Id::default(), &sample.to_string()).is_err());
    }

    #[test]
    fn a_members_own_journal_counts_only_if_the_keepers_run_has_written_it() {
        let keeper = Journal::decode(&Id::default(), SAMPLE).unwrap();
        let joint = keeper.joint().unwrap();
        let mut own = joint.journal_of("us", None).unwrap();
        own.direction = Direction::Back;
        assert_eq!(joint.journal_of("us", Some(&own)).unwrap().direction, Direction::Back);
        own.join(Joint { run: "an earlier one".into(), ..joint.clone() });
        assert_eq!(joint.journal_of("us", Some(&own)).unwrap().direction, Direction::Forward);
    }
}
