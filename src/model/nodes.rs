//! The nodes of a rack. They are kept as runs of alike nodes, so a decision costs the same for 3 as for 1,000.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use serde_json::Value;

use crate::operator::template::Template;
use crate::util::json::Strings;

/// One version of a rack's pod template. Two nodes are on the same revision if they share the same `Arc`.
#[derive(Debug)]
pub struct Revision {
    pub template: Arc<Template>,
    pub source: RevisionSource,
    /// The labels of a pod made from it.
    pub labels: Arc<Strings>,
}

#[derive(Debug)]
pub enum RevisionSource {
    /// Worked out from the spec.
    Predicted,
    /// Read from the cluster; see [`crate::operator::observed::runtime_spec`].
    Observed { runtime_spec: Value },
    /// A pod names this revision, and that is all we know of it.
    Unread,
}

impl Revision {
    pub fn new(template: Arc<Template>, source: RevisionSource) -> Arc<Self> {
        Arc::new(Self { labels: Arc::new(template.metadata.labels.clone()), template, source })
    }
}

#[derive(Clone, Debug)]
pub struct Node {
    pub revision: Arc<Revision>,
    /// Without the labels that differ for every pod.
    pub labels: Arc<Strings>,
    pub health: Health,
    pub condition: Option<NodeCondition>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Health {
    Ready,
    Unready,
    /// ScyllaDB is not running, for a reason that waiting will not cure, such as `CrashLoopBackOff`.
    Broken(String),
    /// Ready for Kubernetes, but the other nodes do not see it as up.
    Unseen,
    Terminating,
    Missing,
}

/// A label on a node's Service, or what is happening to its claim.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NodeCondition {
    Leaving,
    Left,
    Replacing,
    /// Its claim is Terminating, and goes when its pod next does.
    ClaimDeleted,
    Maintenance,
}

impl Node {
    pub fn fresh(revision: &Arc<Revision>) -> Self {
        Self { revision: revision.clone(), labels: revision.labels.clone(), health: Health::Ready, condition: None }
    }

    pub fn is_on(&self, revision: &Arc<Revision>) -> bool {
        Arc::ptr_eq(&self.revision, revision)
    }

    /// What Kubernetes and the operator go by.
    pub fn is_ready(&self) -> bool {
        matches!(self.health, Health::Ready | Health::Unseen)
            && !matches!(self.condition, Some(NodeCondition::Maintenance | NodeCondition::Replacing))
    }

    /// What quorum goes by.
    pub fn is_up(&self) -> bool {
        self.is_ready() && self.health != Health::Unseen && !self.is_losing_its_data()
    }

    pub fn is_losing_its_data(&self) -> bool {
        matches!(self.condition, Some(NodeCondition::Replacing | NodeCondition::ClaimDeleted))
    }

    pub fn has_pod(&self) -> bool {
        !matches!(self.health, Health::Terminating | Health::Missing)
    }

    pub fn is_departing(&self) -> bool {
        matches!(self.condition, Some(NodeCondition::Leaving | NodeCondition::Left))
    }

    /// What is wrong with it, to follow its name in a sentence.
    pub fn trouble(&self) -> Option<String> {
        let health = (self.health != Health::Ready).then(|| self.health.to_string());
        self.condition.map(|condition| condition.to_string()).or(health)
    }

    fn is_like(&self, other: &Self) -> bool {
        self.is_on(&other.revision)
            && (&self.labels, &self.health, self.condition) == (&other.labels, &other.health, other.condition)
    }
}

impl fmt::Display for Health {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Ready => f.write_str("is Ready"),
            Self::Unready => f.write_str("is not Ready"),
            Self::Broken(cause) => write!(f, "is not Ready ({cause})"),
            Self::Unseen => f.write_str("is not seen as up by the other nodes"),
            Self::Terminating => f.write_str("is terminating"),
            Self::Missing => f.write_str("has no pod"),
        }
    }
}

impl fmt::Display for NodeCondition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Leaving => "is decommissioning",
            Self::Left => "is marked as decommissioned",
            Self::Replacing => "is being replaced",
            Self::ClaimDeleted => "has a volume claim that is Terminating",
            Self::Maintenance => "is in maintenance",
        })
    }
}

/// Nodes by ordinal, from 0 with no gap.
#[derive(Clone, Debug, Default)]
pub struct Nodes(Vec<(Range<u32>, Node)>);

impl Nodes {
    pub fn count(&self) -> u32 {
        self.0.last().map_or(0, |(ordinals, _)| ordinals.end)
    }

    pub fn runs(&self) -> impl DoubleEndedIterator<Item = (Range<u32>, &Node)> {
        self.0.iter().map(|(ordinals, node)| (ordinals.clone(), node))
    }

    /// The nodes that pass a test, lowest ordinal first.
    pub fn such_that<'a>(
        &'a self,
        test: impl Fn(&Node) -> bool + 'a,
    ) -> impl DoubleEndedIterator<Item = (u32, &'a Node)> {
        self.runs()
            .filter(move |(_, node)| test(node))
            .flat_map(|(ordinals, node)| ordinals.map(move |ordinal| (ordinal, node)))
    }

    pub fn count_where(&self, test: impl Fn(&Node) -> bool) -> u32 {
        self.runs().filter(|(_, node)| test(node)).map(|(ordinals, _)| ordinals.end - ordinals.start).sum()
    }

    pub fn get(&self, ordinal: u32) -> Option<&Node> {
        self.runs().find(|(ordinals, _)| ordinals.contains(&ordinal)).map(|(_, node)| node)
    }

    pub fn top(&self) -> Option<&Node> {
        self.0.last().map(|(_, node)| node)
    }

    pub fn push(&mut self, node: Node, copies: u32) {
        let start = self.count();
        match self.0.last_mut() {
            _ if copies == 0 => {}
            Some((ordinals, last)) if last.is_like(&node) => ordinals.end += copies,
            _ => self.0.push((start..start + copies, node)),
        }
    }

    pub fn pop(&mut self) {
        if let Some((ordinals, node)) = self.0.pop() {
            self.push(node, ordinals.end - ordinals.start - 1);
        }
    }

    pub fn update(&mut self, ordinal: u32, change: impl Fn(&mut Node)) {
        for (ordinals, node) in std::mem::take(&mut self.0) {
            if ordinals.contains(&ordinal) {
                let mut changed = node.clone();
                change(&mut changed);
                self.push(node.clone(), ordinal - ordinals.start);
                self.push(changed, 1);
                self.push(node, ordinals.end - ordinal - 1);
            } else {
                self.push(node, ordinals.end - ordinals.start);
            }
        }
    }

    pub fn update_all(&mut self, change: impl Fn(&mut Node)) {
        for (ordinals, mut node) in std::mem::take(&mut self.0) {
            change(&mut node);
            self.push(node, ordinals.end - ordinals.start);
        }
    }
}
