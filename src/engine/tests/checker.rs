//! Knows only pod names and the rule for placing replicas, and tries every replica set.

use std::collections::{BTreeMap, BTreeSet};

pub struct Checker {
    factor: usize,
    /// Each node's rack and pod.
    nodes: Vec<(String, String)>,
    down: BTreeSet<String>,
    uses_tablets: bool,
    /// The nodes of another datacenter.
    elsewhere: usize,
    /// The CPUs that each pod was last seen up with.
    cpus: BTreeMap<String, u32>,
    pub steps: Vec<String>,
}

impl Checker {
    pub fn new(
        factor: u32,
        nodes: impl Iterator<Item = (String, String)>,
        uses_tablets: bool,
        elsewhere: usize,
    ) -> Self {
        let (down, cpus, steps) = Default::default();
        Self { factor: factor as usize, nodes: nodes.collect(), uses_tablets, elsewhere, down, cpus, steps }
    }

    pub fn is_up_with(&mut self, pod: &str, cpus: u32) {
        self.cpus.insert(pod.to_owned(), cpus);
    }

    pub fn starts_with(&self, pod: &str, cpus: u32) {
        let before = self.cpus.get(pod).copied().unwrap_or(0);
        assert!(
            !self.uses_tablets || cpus >= before,
            "{pod} had {before} CPUs, and starts with {cpus}: {:?}",
            self.steps
        );
    }

    pub fn size(&self, rack: &str) -> u32 {
        self.nodes.iter().filter(|(of, _)| of == rack).count() as u32
    }

    /// With every other node up. Raft needs more than half of all nodes.
    pub fn may_restart(&self, pod: &str) -> bool {
        self.has_quorum_without(Some(pod)) && self.nodes.len() + self.elsewhere > 2
    }

    /// Tablets move only to a node that has no replica yet, and never crowd a rack more than before.
    pub fn may_decommission(&self, pod: &str) -> bool {
        let rest = self.nodes.iter().filter(|(_, name)| name != pod).cloned();
        let after = Self::new(self.factor as u32, rest, self.uses_tablets, self.elsewhere);
        let most_in_a_rack = |of: &Self| {
            let racks: BTreeSet<_> = of.nodes.iter().map(|(rack, _)| rack).collect();
            self.factor.div_ceil(racks.len().max(1))
        };
        let tablets_fit = after.nodes.len() >= self.factor && most_in_a_rack(&after) <= most_in_a_rack(self);
        after.has_quorum_without(None) && (tablets_fit || !self.uses_tablets)
    }

    pub fn dies(&mut self, pod: &str) {
        self.down.insert(pod.to_owned());
    }

    pub fn all_recover(&mut self) {
        self.down.clear();
    }

    pub fn add(&mut self, rack: &str, pod: &str) {
        self.step("add", pod);
        self.nodes.push((rack.to_owned(), pod.to_owned()));
    }

    pub fn restart(&mut self, pod: &str) {
        self.step("restart", pod);
        assert!(self.may_restart(pod), "{:?} loses quorum", self.steps);
    }

    pub fn decommission(&mut self, pod: &str) {
        self.step("decommission", pod);
        assert!(self.may_decommission(pod), "{:?} loses quorum or strands tablets", self.steps);
        self.nodes.retain(|(_, name)| name != pod);
        self.cpus.remove(pod);
    }

    fn step(&mut self, action: &str, pod: &str) {
        self.steps.push(format!("{action} {pod}"));
        assert!(self.down.is_empty(), "{:?} while {:?} is down", self.steps, self.down);
    }

    /// A range has its replicas on as many nodes and as many racks as it can.
    fn has_quorum_without(&self, stopped: Option<&str>) -> bool {
        let racks_of = |set: &[usize]| set.iter().map(|&node| &self.nodes[node].0).collect::<BTreeSet<_>>().len();
        let everyone: Vec<_> = (0..self.nodes.len()).collect();
        let size = self.factor.min(everyone.len());
        let spread = size.min(racks_of(&everyone));
        let mut sets = vec![Vec::new()];
        for _ in 0..size {
            let grown = |set: &Vec<usize>| {
                (set.last().map_or(0, |last| last + 1)..everyone.len())
                    .map(|node| [&set[..], &[node]].concat())
                    .collect::<Vec<_>>()
            };
            sets = sets.iter().flat_map(grown).collect();
        }
        let live = |set: &[usize]| set.iter().filter(|&&node| Some(self.nodes[node].1.as_str()) != stopped).count();
        sets.iter().filter(|set| racks_of(set) == spread).all(|set| 2 * live(set) > self.factor)
    }
}

#[test]
fn the_checker_tells_two_nodes_from_three() {
    let nodes = |count| Checker::new(3, (0..count).map(|ordinal| ("a".to_owned(), format!("a-{ordinal}"))), false, 0);
    assert!(!nodes(2).has_quorum_without(Some("a-0")));
    assert!(nodes(3).has_quorum_without(Some("a-0")));
}
