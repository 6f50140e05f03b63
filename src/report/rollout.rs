//! A rollout as a picture of racks by nodes, and the time that its steps take.

use std::collections::BTreeSet;
use std::time::Duration;

use colored::{ColoredString, Colorize};

use crate::run::rollout::{Lap, NodeMark};
use crate::util::words;

const NODES_IN_A_LINE: usize = 24;

/// Nothing if every node is up and updated.
pub fn picture(racks: &[(String, Vec<NodeMark>)]) -> Vec<String> {
    let marks: BTreeSet<_> = racks.iter().flat_map(|(_, nodes)| nodes).copied().collect();
    if marks.iter().all(|mark| *mark == NodeMark::Updated) {
        return Vec::new();
    }
    let width = racks.iter().map(|(name, _)| name.len()).max().unwrap_or(0);
    let mut lines = Vec::new();
    for (name, nodes) in racks {
        for (number, nodes) in nodes.chunks(NODES_IN_A_LINE).enumerate() {
            let name = if number == 0 { words::inert(name) } else { String::new() };
            let signs: Vec<_> = nodes.iter().map(|mark| sign(*mark).0.to_string()).collect();
            lines.push(format!("  {name:width$}  {}", signs.join(" ")));
        }
    }
    let legend: Vec<_> = marks.into_iter().map(sign).map(|(sign, meaning)| format!("{sign} {meaning}")).collect();
    lines.push(format!("  {:width$}  ({})", "", legend.join(", ")));
    lines
}

/// The signs differ without their colours.
fn sign(mark: NodeMark) -> (ColoredString, &'static str) {
    match mark {
        NodeMark::Updated => ("#".green(), "updated"),
        NodeMark::Next => (">".cyan().bold(), "next"),
        NodeMark::Waiting => (".".normal(), "to come"),
        NodeMark::Held => ("=".yellow(), "held"),
        NodeMark::Down => ("X".red().bold(), "down"),
    }
}

/// As in `c-dc-a-2 took 3m 12s to restart; 1 of 9 done, about 26m left`.
pub fn lap(Lap { action, pod, took, done, to_come, estimate }: &Lap) -> String {
    let left = estimate.filter(|_| *to_come > 0).map(|left| format!(", about {} left", roughly(left)));
    let took = humantime::format_duration(Duration::from_secs(took.as_secs().max(1)));
    format!("{pod} took {took} to {action}; {done} of {} done{}", done + to_come, left.unwrap_or_default())
}

fn roughly(time: Duration) -> humantime::FormattedDuration {
    let unit = if time < Duration::from_secs(120) { 1 } else { 60 };
    humantime::format_duration(Duration::from_secs(time.as_secs().max(1).next_multiple_of(unit)))
}
