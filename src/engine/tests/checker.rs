//! Knows only pod names and the rule for placing replicas, and tries every replica set.

use std::collections::BTreeSet;

pub struct Checker {
    factor: usize,
    /// Each node's rack and pod.
    nodes: Vec<(String, String)>,
    down: BTreeSet<String>,
    pub steps: Vec<String>,
}

impl Checker {
    pub fn new(factor: u32, nodes: impl Iterator<Item = (String, String)>) -> Self {
        Self { factor: factor as usize, nodes: nodes.collect(), down: BTreeSet::new(), steps: Vec::new() }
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
        assert!(self.has_quorum_without(Some(pod)), "{:?} loses quorum", self.steps);
    }

    pub fn decommission(&mut self, pod: &str) {
        self.step("decommission", pod);
        self.nodes.retain(|(_, name)| name != pod);
        assert!(self.has_quorum_without(None), "{:?} loses quorum", self.steps);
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
    let nodes = |count| Checker::new(3, (0..count).map(|ordinal| ("a".to_owned(), format!("a-{ordinal}"))));
    assert!(!nodes(2).has_quorum_without(Some("a-0")));
    assert!(nodes(3).has_quorum_without(Some("a-0")));
}
