//! What one member of a database in several Kubernetes clusters is told of the others.

use std::fmt;

use super::databases::Peer;
use super::evidence::Missing;
use super::plan_input::PlanInput;
use crate::engine::activity;
use crate::k8s::inventory::{Failure, Inventory};
use crate::model::member::{DatabaseMember, MemberLabel};
use crate::scylladb::activity::PeerActivity;
use crate::util::json::or_empty;

#[derive(Clone, Debug)]
pub struct Membership {
    pub own: DatabaseMember,
    /// Every member that was found, this one included. Those with a manifest come first, in the order of the input.
    pub all: Vec<DatabaseMember>,
    pub peers: Vec<Peer>,
    pub activities: Vec<PeerActivity>,
    /// The other datacenters that get their first node with no seeds, and so found a database.
    pub founders: Vec<String>,
    pub unread: Vec<UnreadMember>,
}

/// A member that could not be read, or only in part.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UnreadMember {
    pub context: String,
    /// As in `pods in db`.
    pub what: String,
    pub failure: Failure,
}

impl fmt::Display for UnreadMember {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} in the context {} ({})", self.what, self.context, self.failure)
    }
}

/// A member as it was loaded by itself.
pub struct LoadedMember<'a> {
    pub input: &'a PlanInput,
    pub objects: &'a Inventory,
    pub context: Option<&'a str>,
}

impl LoadedMember<'_> {
    fn member(&self) -> DatabaseMember {
        DatabaseMember {
            is_recreated: false,
            id: self.input.id().clone(),
            datacenter: self.input.before.cluster.spec.datacenter.name.clone(),
            uid: or_empty(&self.input.stored)["metadata"]["uid"].as_str().map(str::to_owned),
            context: self.context.map(str::to_owned),
        }
    }

    fn founds_a_database(&self) -> bool {
        let desired = &self.input.desired;
        self.input.before.node_counts().nodes() == 0 && desired.size() > 0 && desired.spec.external_seeds.is_empty()
    }

    fn unread(&self) -> impl Iterator<Item = UnreadMember> {
        self.input.missing().iter().filter_map(|missing| {
            let Missing::Objects(unread) = missing else { return None };
            let context = self.context?.to_owned();
            Some(UnreadMember { context, what: unread.to_string(), failure: unread.failure.clone() })
        })
    }
}

impl Membership {
    /// One for each of `members`, in order. `unreached` are the members that could not be loaded at all.
    pub fn of_each(members: &[LoadedMember], unreached: &[UnreadMember]) -> Vec<Self> {
        let all: Vec<_> = members.iter().map(LoadedMember::member).collect();
        // Its id would be looked up in the wrong Kubernetes cluster.
        let peers: Vec<_> =
            members.iter().map(|member| Peer { id: None, ..Peer::planned(member.input, member.objects) }).collect();
        let of = |(own, member): (usize, &DatabaseMember)| {
            let others = || members.iter().zip(&peers).enumerate().filter(move |(index, _)| *index != own);
            let existing = || others().map(|(_, other)| other).filter(|(other, _)| other.input.before.exists);
            Self {
                own: member.clone(),
                all: all.clone(),
                peers: existing().map(|(_, peer)| peer.clone()).collect(),
                activities: existing()
                    .map(|(other, _)| activity::of(&other.input.before, &other.input.after_safe))
                    .collect(),
                founders: others()
                    .filter(|(_, (other, _))| other.founds_a_database())
                    .map(|(index, _)| all[index].datacenter.clone())
                    .collect(),
                unread: others().flat_map(|(_, (other, _))| other.unread()).chain(unreached.to_vec()).collect(),
            }
        };
        all.iter().enumerate().map(of).collect()
    }

    /// Whether that datacenter was read through another context than this member.
    pub fn is_apart_from(&self, datacenter: &str) -> bool {
        self.all.iter().any(|member| member.datacenter == datacenter && member.context != self.own.context)
    }

    pub fn label(&self) -> MemberLabel {
        MemberLabel::new(&self.own, &self.all)
    }
}
