//! Plays a route's steps over the pods' labels, and watches what a selector matches meanwhile.

use std::collections::BTreeMap;

use super::uses::Selection;
use crate::checks::Context;
use crate::engine::route::StepKind;
use crate::k8s::labels::{POD_INDEX, POD_NAME};
use crate::model::nodes::Node;
use crate::util::json::Strings;

pub struct Timeline<'a> {
    pods: Vec<TrackedPod<'a>>,
    /// For each step, the pod that it acts on.
    steps: Vec<Option<(StepKind, usize)>>,
}

struct TrackedPod<'a> {
    name: String,
    /// None for a pod that the route adds.
    node: Option<&'a Node>,
    /// The labels of the template that it has from each of its steps on, in order.
    stages: Vec<&'a Strings>,
    is_restarted: bool,
    is_removed: bool,
}

/// What becomes of the labels that a pod has from somewhere other than its template, when it is replaced.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Extras {
    /// Whatever put them there does so again.
    Restored,
    Lost,
}

/// How much of the pods that a selector is meant for it must match.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Coverage {
    /// A Service works for as long as it has an endpoint.
    AnyReady,
    Every,
}

#[derive(Default)]
pub struct Trace {
    /// The first and last moment at which too little is matched. 0 is before the first step, and the rest are steps.
    pub gap: Option<(usize, usize)>,
    /// The gap is still open after the last step.
    pub stays_open: bool,
    /// The pods that stay, and were matched before and are not afterwards.
    pub lost: Vec<String>,
    /// Whether any pod is matched before, and afterwards.
    pub matched_before: bool,
    pub matched_after: bool,
}

impl TrackedPod<'_> {
    /// None if the route leaves it alone.
    fn final_template(&self) -> Option<&Strings> {
        self.stages.last().copied()
    }

    fn is_selected(&self, selection: &Selection, template: Option<&Strings>, extras: Extras) -> bool {
        let keeps_extras = extras == Extras::Restored || !self.is_restarted;
        let label = |key: &str| match (key, template) {
            (POD_NAME, _) => Some(self.name.as_str()),
            (POD_INDEX, _) => self.name.rsplit('-').next(),
            (_, None) => self.node?.labels.get(key).map(String::as_str),
            (_, Some(template)) => {
                let extra = self.node.filter(|node| keeps_extras && !node.revision.labels.contains_key(key));
                template.get(key).or_else(|| extra?.labels.get(key)).map(String::as_str)
            }
        };
        selection.iter().any(|selector| selector.matches_by(label))
    }
}

impl<'a> Timeline<'a> {
    pub fn of(context: &Context<'a>) -> Self {
        let before = &context.input.before;
        let pod = |name, node| TrackedPod { name, node, stages: Vec::new(), is_restarted: false, is_removed: false };
        let mut pods: Vec<_> =
            before.nodes(|_| true).map(|(node_ref, node)| pod(before.pod_name(node_ref), Some(node))).collect();
        let mut positions: BTreeMap<_, _> = pods.iter().map(|pod| pod.name.clone()).zip(0..).collect();
        let mut steps = Vec::new();
        for step in &context.route.steps {
            steps.push(step.pod.as_ref().zip(step.labels.as_deref()).map(|(name, labels)| {
                let position = *positions.entry(name.clone()).or_insert_with(|| {
                    pods.push(pod(name.clone(), None));
                    pods.len() - 1
                });
                let pod = &mut pods[position];
                pod.stages.push(labels);
                pod.is_restarted |= step.action == StepKind::Restart;
                pod.is_removed = matches!(step.action, StepKind::Decommission | StepKind::Delete);
                (step.action, position)
            }));
        }
        Self { pods, steps }
    }

    /// Whether any pod goes, or ends with other labels than it has.
    pub fn changes_pods(&self) -> bool {
        self.pods.iter().any(|pod| {
            pod.is_removed
                || pod.node.zip(pod.final_template()).is_some_and(|(node, template)| *node.labels != *template)
        })
    }

    /// What happens if `former` is replaced by `selection` before the first step.
    pub fn trace(&self, former: Option<&Selection>, selection: &Selection, need: Coverage, extras: Extras) -> Trace {
        let mut trace = Trace::default();
        let mut standings = Vec::with_capacity(self.pods.len());
        for pod in &self.pods {
            let was = pod.node.is_some() && former.is_some_and(|former| pod.is_selected(former, None, extras));
            let will_be = pod.is_selected(selection, pod.final_template(), extras);
            if was && !will_be && !pod.is_removed {
                trace.lost.push(pod.name.clone());
            }
            trace.matched_before |= was;
            trace.matched_after |= will_be && !pod.is_removed;
            standings.push(PodMatch {
                is_meant: will_be || (was && need == Coverage::AnyReady),
                is_ready: pod.node.is_some_and(Node::is_ready),
                is_matched: pod.is_selected(selection, None, extras),
                stage: 0,
            });
        }

        let mut tally = Tally::default();
        standings.iter().for_each(|quorum_status| tally.count(quorum_status, 1));
        let mut observe = |moment: usize, tally: &Tally| {
            if tally.falls_short(need) {
                trace.gap = Some((trace.gap.map_or(moment, |(first, _)| first), moment));
            }
        };
        observe(0, &tally);
        for (step, number) in self.steps.iter().zip(1..) {
            let Some((action, position)) = *step else {
                observe(number, &tally);
                continue;
            };
            let pod = &self.pods[position];
            let quorum_status = &mut standings[position];
            // Only an adopted pod stays Ready during its step, and it has its new labels at once.
            tally.count(quorum_status, -1);
            if action != StepKind::Adopt {
                observe(number, &tally);
                quorum_status.is_ready = matches!(action, StepKind::Add | StepKind::Restart);
            }
            quorum_status.is_matched = pod.is_selected(selection, pod.stages.get(quorum_status.stage).copied(), extras);
            quorum_status.stage += 1;
            tally.count(quorum_status, 1);
            if action == StepKind::Adopt {
                observe(number, &tally);
            }
        }
        trace.stays_open = tally.falls_short(need);
        trace
    }
}

/// One pod, as one selector sees it at one moment.
struct PodMatch {
    /// The selector matches it in the end or, for a Service, did at the start.
    is_meant: bool,
    is_ready: bool,
    is_matched: bool,
    /// How many of its steps are done.
    stage: usize,
}

/// The Ready pods that a selector is meant for. A pod that is down is no fault of the selector's.
#[derive(Default)]
struct Tally {
    matched: i64,
    missed: i64,
}

impl Tally {
    fn count(&mut self, pod: &PodMatch, times: i64) {
        match (pod.is_ready, pod.is_matched) {
            (true, true) => self.matched += times,
            (true, false) if pod.is_meant => self.missed += times,
            _ => {}
        }
    }

    fn falls_short(&self, need: Coverage) -> bool {
        self.missed > 0 && (need == Coverage::Every || self.matched == 0)
    }
}
