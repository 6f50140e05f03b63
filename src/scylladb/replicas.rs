//! The fewest live replicas that any token range can have, against the number that a request needs.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};

use super::keyspace::{Factor, Replication};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
#[value(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum Consistency {
    Any,
    One,
    Two,
    Three,
    LocalOne,
    Quorum,
    LocalQuorum,
    EachQuorum,
    All,
    Serial,
    LocalSerial,
}

impl fmt::Display for Consistency {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(clap::ValueEnum::to_possible_value(self).as_ref().map_or("", |value| value.get_name()))
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Datacenter {
    pub name: String,
    pub racks: Vec<RackCount>,
    /// Nodes that are down besides those counted, in racks that we cannot name.
    pub roaming: u32,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RackCount {
    pub name: String,
    pub nodes: u32,
    pub down: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Margin {
    pub live: u32,
    pub needed: u32,
}

impl Margin {
    pub fn holds(self) -> bool {
        self.live >= self.needed
    }

    pub fn spare(self) -> i64 {
        i64::from(self.live) - i64::from(self.needed)
    }
}

pub fn majority(of: u32) -> u32 {
    of / 2 + 1
}

/// One datacenter's replicas of its worst range.
#[derive(Clone, Copy, Default)]
struct Share {
    configured: u32,
    placed: u32,
    live: u32,
}

impl Datacenter {
    /// Counts nodes, each given as its datacenter, its rack and whether it is up.
    pub fn tally<'a>(nodes: impl IntoIterator<Item = (&'a str, &'a str, bool)>) -> Vec<Self> {
        let mut datacenters = BTreeMap::<_, BTreeMap<_, _>>::new();
        for (datacenter, rack, is_up) in nodes {
            let empty = RackCount { name: rack.to_owned(), nodes: 0, down: 0 };
            let count = datacenters.entry(datacenter.to_owned()).or_default().entry(rack).or_insert(empty);
            count.nodes += 1;
            count.down += u32::from(!is_up);
        }
        datacenters
            .into_iter()
            .map(|(name, racks)| Self { name, racks: racks.into_values().collect(), roaming: 0 })
            .collect()
    }

    pub fn nodes(&self) -> u32 {
        self.racks.iter().map(|rack| rack.nodes).sum()
    }

    pub fn down(&self) -> u32 {
        (self.racks.iter().map(|rack| rack.down).sum::<u32>() + self.roaming).min(self.nodes())
    }

    pub fn bring_up(&mut self) {
        self.roaming = 0;
        self.racks.iter_mut().for_each(|rack| rack.down = 0);
    }

    fn share(&self, factor: &Factor) -> Share {
        let (placed, dead) = match factor {
            Factor::Racks(listed) => {
                let used = || self.racks.iter().filter(|rack| rack.nodes > 0 && listed.contains(&rack.name));
                (used().count() as u32, used().filter(|rack| rack.down > 0).count() as u32)
            }
            Factor::Count(factor) => {
                // Every rack gets one replica before any gets a second, and only the surplus can share a rack.
                let racks = self.racks.iter().filter(|rack| rack.nodes > 0).count() as u32;
                let racks_hit = self.racks.iter().filter(|rack| rack.down > 0).count() as u32;
                let further_down: u32 = self.racks.iter().map(|rack| rack.down.saturating_sub(1)).sum();
                (self.nodes().min(*factor), racks_hit + further_down.min(factor.saturating_sub(racks)))
            }
        };
        Share { configured: factor.replicas(), placed, live: placed.saturating_sub(dead + self.roaming) }
    }
}

impl Factor {
    pub fn replicas(&self) -> u32 {
        match self {
            Self::Count(count) => *count,
            Self::Racks(racks) => racks.len() as u32,
        }
    }
}

impl Replication {
    /// The factor that applies in a datacenter; for SimpleStrategy, that of the whole database.
    pub fn factor_in(&self, datacenter: &str) -> Factor {
        match self {
            Self::Simple(count) | Self::EveryDatacenter(count) => Factor::Count(*count),
            Self::PerDatacenter(factors) => factors.get(datacenter).cloned().unwrap_or(Factor::Count(0)),
        }
    }
}

/// The margin of the worst range, for a client of `local`. None if `local` holds none of this data.
///
/// A datacenter that the replication names and that is not among `peers` counts as wholly up.
pub fn margin(
    replication: &Replication,
    level: Consistency,
    local: &Datacenter,
    peers: &[Datacenter],
) -> Option<Margin> {
    let here = local.share(&replication.factor_in(&local.name));
    if here.configured == 0 {
        return None;
    }
    let elsewhere: Vec<Share> = match replication {
        Replication::Simple(factor) => return Some(simple_margin(*factor, level, local, peers)),
        Replication::EveryDatacenter(count) => peers.iter().map(|peer| peer.share(&Factor::Count(*count))).collect(),
        Replication::PerDatacenter(factors) => {
            let share = |(name, factor): (&String, &Factor)| {
                let all_up =
                    Share { configured: factor.replicas(), placed: factor.replicas(), live: factor.replicas() };
                peers.iter().find(|peer| peer.name == *name).map_or(all_up, |peer| peer.share(factor))
            };
            factors.iter().filter(|(name, _)| **name != local.name).map(share).collect()
        }
    };
    let all = || std::iter::once(&here).chain(&elsewhere).filter(|share| share.configured > 0);
    if level == Consistency::EachQuorum {
        return all()
            .map(|share| Margin { live: share.live, needed: majority(share.configured) })
            .min_by_key(|margin| margin.spare());
    }
    let total = all().fold(Share::default(), |sum, share| Share {
        configured: sum.configured.saturating_add(share.configured),
        placed: sum.placed.saturating_add(share.placed),
        live: sum.live.saturating_add(share.live),
    });
    Some(judge(level, here, total))
}

fn simple_margin(factor: u32, level: Consistency, local: &Datacenter, peers: &[Datacenter]) -> Margin {
    let remote: u32 = peers.iter().map(Datacenter::nodes).sum();
    let remote_down: u32 = peers.iter().map(Datacenter::down).sum();
    let placed = factor.min(local.nodes() + remote);
    let share = |placed: u32, down: u32| Share { configured: factor, placed, live: placed.saturating_sub(down) };
    // The worst range for a local level has as many of its replicas elsewhere as can be.
    judge(level, share(placed.saturating_sub(remote), local.down()), share(placed, local.down() + remote_down))
}

fn judge(level: Consistency, local: Share, total: Share) -> Margin {
    let (share, needed) = match level {
        Consistency::Any => (total, 0),
        Consistency::One => (total, 1),
        Consistency::Two => (total, 2),
        Consistency::Three => (total, 3),
        Consistency::LocalOne => (local, 1),
        Consistency::Quorum | Consistency::EachQuorum => (total, majority(total.configured)),
        Consistency::LocalQuorum => (local, majority(local.configured)),
        Consistency::All => (total, total.configured),
        Consistency::Serial => (total, majority(total.placed)),
        Consistency::LocalSerial => (local, majority(local.placed)),
    };
    Margin { live: share.live, needed }
}
