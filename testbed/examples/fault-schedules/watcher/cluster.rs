//! The nodes and racks as the timeline has shown them so far, and who asked for what.

use std::collections::BTreeMap;
use std::time::Duration;

use crate::timeline::{self, Author, Step, place_of};

#[derive(Default)]
pub struct Cluster {
    pub nodes: BTreeMap<String, Node>,
    pub racks: BTreeMap<String, Rack>,
    /// The last write of the ScyllaCluster.
    last_write: Request,
}

#[derive(Clone, Default)]
pub struct Node {
    pub size: String,
    /// Its pod is from before the first run.
    pub is_original: bool,
    /// A node that is joining is down too.
    pub down: Option<Down>,
    pub membership: Membership,
    /// Its claim is deleted, and its pod has yet to stop.
    pub is_doomed: bool,
    /// When its pod stopped for a lowered partition, until the next is created.
    pub stopped_to_update: Option<Duration>,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Down {
    pub since: Duration,
    pub by: Author,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Membership {
    #[default]
    Member,
    Leaving(Down),
    Left,
}

/// A write that a controller acts on later.
#[derive(Clone, Copy, Default)]
pub struct Request {
    pub at: Duration,
    pub by: Author,
    /// The run that had taken the Lease last.
    pub run: Option<usize>,
}

#[derive(Default)]
pub struct Rack {
    pub state: timeline::Rack,
    members: i64,
    /// The last writes that raised and lowered `members`.
    pub growth: Request,
    pub shrinkage: Request,
    /// For each ordinal, the last write that gave its pod a reason to be replaced.
    causes: BTreeMap<i64, Cause>,
    /// For each ordinal that the partition has risen past, when it did.
    covered: BTreeMap<i64, Duration>,
    /// Whether it was held when the ScyllaCluster was last written.
    held_at_last_write: bool,
}

#[derive(Clone, Copy)]
pub enum Cause {
    /// The plugin lowered the partition past the pod, or changed the template with it lowered.
    Partition(Request),
    /// The template of another's write reached a pod that the partition did not cover.
    ForeignTemplate { at: Duration, was_held: bool },
    /// No write of the StatefulSet explains it, so the pod was deleted outright.
    Unknown,
}

impl Node {
    pub fn go_down(&mut self, since: Duration, by: Author) {
        self.down.get_or_insert(Down { since, by });
    }
}

impl Rack {
    pub fn covered_at(&self, ordinal: i64) -> Option<Duration> {
        self.covered.get(&ordinal).copied()
    }
}

impl Cluster {
    pub fn node(&mut self, pod: &str) -> &mut Node {
        self.nodes.entry(pod.into()).or_default()
    }

    pub fn rack_of(&mut self, pod: &str) -> &Rack {
        self.racks.entry(place_of(pod).0.into()).or_default()
    }

    pub fn write(&mut self, members: &BTreeMap<String, i64>, request: Request) {
        self.last_write = request;
        for (name, &members) in members {
            let rack = self.racks.entry(name.clone()).or_default();
            if members > rack.members {
                rack.growth = request;
            } else if members < rack.members {
                rack.shrinkage = request;
            }
            rack.members = members;
            rack.held_at_last_write = rack.state.has_hold;
        }
    }

    pub fn change_rack(&mut self, state: &timeline::Rack, request: Request) {
        let rack = self.racks.entry(state.name.clone()).or_default();
        let before = std::mem::replace(&mut rack.state, state.clone());
        let is_foreign = self.last_write.by == Author::Other && !state.has_nudge;
        for ordinal in 0..state.replicas {
            let (was_covered, is_covered) = (ordinal < before.partition, ordinal < state.partition);
            if is_covered {
                if !was_covered {
                    rack.covered.insert(ordinal, request.at);
                }
                continue;
            }
            rack.covered.remove(&ordinal);
            if was_covered {
                rack.causes.insert(ordinal, Cause::Partition(request));
            } else if state.template != before.template && is_foreign {
                rack.causes
                    .insert(ordinal, Cause::ForeignTemplate { at: request.at, was_held: rack.held_at_last_write });
            } else if state.template != before.template {
                rack.causes.insert(ordinal, Cause::Partition(request));
            }
        }
    }

    /// Each cause explains one stop. The controller may not have known of a partition that rose after `known_until`.
    pub fn take_cause(&mut self, pod: &str, known_until: Duration) -> Cause {
        let (name, ordinal) = place_of(pod);
        let rack = self.racks.entry(name.into()).or_default();
        if rack.covered_at(ordinal).is_some_and(|covered| covered < known_until) {
            return Cause::Unknown;
        }
        rack.causes.remove(&ordinal).unwrap_or(Cause::Unknown)
    }

    /// The other nodes that are down, joining or leaving.
    pub fn down_besides(&self, pod: &str) -> Vec<(String, Down)> {
        let others = self.nodes.iter().filter(|(name, _)| *name != pod);
        let down = others.filter_map(|(name, node)| match node.membership {
            Membership::Member => Some((name.clone(), node.down?)),
            Membership::Leaving(down) => Some((name.clone(), down)),
            Membership::Left => None,
        });
        down.collect()
    }

    /// The plugin's restarts whose pods are not back yet, and its decommissions that are not over.
    pub fn steps_under_way(&self) -> Vec<Step> {
        let steps = self.nodes.iter().filter_map(|(pod, node)| match node.membership {
            Membership::Member if node.stopped_to_update.is_some() => Some(Step::new("restart", pod)),
            Membership::Leaving(Down { by: Author::Plugin, .. }) => Some(Step::new("decommission", pod)),
            _ => None,
        });
        steps.collect()
    }

    pub fn sizes(&self) -> BTreeMap<String, String> {
        let members = self.nodes.iter().filter(|(_, node)| node.membership == Membership::Member);
        members.map(|(name, node)| (name.clone(), node.size.clone())).collect()
    }

    /// A node that left the ring, and whose pod stays because another's write raised `members` in
    /// the meantime. The operator has no way out of that.
    pub fn node_recalled_by_another(&self) -> Option<String> {
        let mut gone = self.nodes.iter().filter(|(_, node)| node.membership != Membership::Member);
        let recalled = gone.find(|(pod, _)| {
            let (name, ordinal) = place_of(pod);
            let rack = &self.racks[name];
            ordinal < rack.state.replicas && rack.growth.by == Author::Other && rack.growth.run.is_some()
        });
        recalled.map(|(pod, _)| pod.clone())
    }
}
