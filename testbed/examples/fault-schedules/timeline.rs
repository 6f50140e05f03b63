//! All that happened in one schedule, in the order of etcd's revisions.

use std::collections::BTreeMap;
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use crate::schedule::{Controller, ForeignWrite, Way};

#[derive(Clone, Debug)]
pub struct Entry {
    /// That of the write, or the newest there was when the schedule acted.
    pub revision: u64,
    pub at: Duration,
    pub fact: Fact,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Fact {
    // What the API server recorded.
    Created {
        pod: String,
        size: String,
    },
    Ready(String),
    Unready(String),
    Stopped(String),
    /// By the schedule. The plugin's evictions are stops.
    Evicted(String),
    Leaving(String),
    Left(String),
    ClaimDeleted {
        pod: String,
    },
    Rack(Rack),
    /// The ScyllaCluster's spec, labels or annotations were written. Racks go by their StatefulSets' names.
    Written {
        members: BTreeMap<String, i64>,
        by: Author,
    },
    JournalWritten,
    JournalDeleted,
    /// The Lease has a new holder.
    LeaseTaken,
    LeaseDeleted,

    // What the schedule did, and what the plugin told it. Runs are numbered from 1.
    Started {
        run: usize,
        way: Way,
        plan: Vec<Step>,
    },
    Suspended {
        run: usize,
    },
    Woken {
        run: usize,
    },
    Paused {
        run: usize,
        word: Word,
    },
    Ended {
        run: usize,
        exit: Exit,
    },
    Status(Word),
    ForeignWrite(ForeignWrite),
    Outage {
        of: Controller,
        length: Duration,
    },
    /// The operation is no apply, so it holds no rack.
    HoldsNoRack,
    /// A node started on an empty volume without knowing which one it replaces.
    JoinedAnew(String),
    /// The last run has ended well, and yet this is still to do.
    FellShort(String),
    /// For the reader only.
    Remark(String),
    /// The last run is over, and the cluster should be as `expected` says: the size of each pod.
    Finished {
        expected: BTreeMap<String, String>,
    },
    /// Undisturbed runs did not end the apply.
    GaveUp,
}

/// A StatefulSet.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Rack {
    pub name: String,
    pub replicas: i64,
    pub partition: i64,
    pub has_hold: bool,
    pub has_nudge: bool,
    /// A digest of the pod template.
    pub template: String,
    /// The CPU and memory in it.
    pub size: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Author {
    #[default]
    Plugin,
    Other,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Step {
    pub action: String,
    pub pod: String,
}

impl Step {
    pub fn new(action: &str, pod: &str) -> Self {
        Self { action: action.into(), pod: pod.into() }
    }
}

/// What a pause or `status` says can still happen.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Word {
    pub held: bool,
    pub in_flight: Vec<Step>,
    pub exposed: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Exit {
    Status(i32),
    Signal(i32),
}

/// The time on the clock that all entries share.
pub fn now() -> Duration {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    START.elapsed()
}

/// Puts the schedule's own entries among those of the API server.
pub fn merge(mut recorded: Vec<Entry>, own: Vec<Entry>) -> Vec<Entry> {
    for entry in &mut recorded {
        let is_foreign = |own: &Entry| own.revision == entry.revision && matches!(own.fact, Fact::ForeignWrite(_));
        if let Fact::Written { by, .. } = &mut entry.fact
            && own.iter().any(is_foreign)
        {
            *by = Author::Other;
        }
    }
    let mut entries = [recorded, own].concat();
    entries.sort_by_key(|entry| entry.revision);
    // A watch may lag, but a write was made no later than any after it was seen.
    let mut earliest = Duration::MAX;
    for entry in entries.iter_mut().rev() {
        earliest = earliest.min(entry.at);
        entry.at = earliest;
    }
    entries
}

/// The name of a pod's StatefulSet, and its ordinal.
pub fn place_of(pod: &str) -> (&str, i64) {
    let (rack, ordinal) = pod.rsplit_once('-').expect("a StatefulSet's pod");
    (rack, ordinal.parse().expect("an ordinal"))
}
