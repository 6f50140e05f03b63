//! What ties the journals of an apply to several members together.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::journal::Journal;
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
