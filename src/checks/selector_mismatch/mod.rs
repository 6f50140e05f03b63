//! Selectors that miss the pods they are meant for. A selector changes at once, and pods change one at a time.

mod timeline;
mod uses;

use super::needs::{Outlook, Wanted};
use super::{Check, Context};
use crate::engine::route::Outcome;
use crate::input::surroundings::Surroundings;
use crate::k8s::kind::Kind;
use crate::k8s::views::{Pod, Service, View};
use crate::model::finding::{Finding, FindingKind, Severity};
use crate::operator::labels;
use crate::util::json::Strings;
use crate::util::words;
use timeline::{Coverage, Extras, Timeline, Trace};
use uses::{History, Selection, SelectorUse};

pub const SELECTOR_MISMATCH: FindingKind = FindingKind {
    id: "selector-mismatch",
    severity: Severity::Error,
    meaning: "During some steps, or for good, a Service, PodDisruptionBudget or NetworkPolicy does not select the pods that it is meant for. A selector changes at once, and pods get their labels one at a time.",
    advice: "Label the pods first, then change the selector, and remove the old label last.",
};

pub const CHECK: Check = Check { defines: &[SELECTOR_MISMATCH], needs, run: &[mismatches] };

fn needs(outlook: &Outlook) -> Vec<Wanted> {
    if outlook.relabels_pods() || outlook.writes(Kind::NetworkPolicy) {
        vec![Wanted::All(Kind::NetworkPolicy)]
    } else {
        Vec::new()
    }
}

fn mismatches(context: &Context) -> Vec<Finding> {
    // Nothing is written then, so no selector meets other labels than it does now.
    if matches!(context.route.outcome, Outcome::Rejected | Outcome::Refused) {
        return Vec::new();
    }
    let timeline = Timeline::of(context);
    let uses = uses::all(context, timeline.changes_pods());
    uses.iter()
        .filter_map(|selector_use| SelectorReview { context, timeline: &timeline, selector_use }.finding())
        .collect()
}

struct SelectorReview<'a> {
    context: &'a Context<'a>,
    timeline: &'a Timeline<'a>,
    selector_use: &'a SelectorUse,
}

impl SelectorReview<'_> {
    fn finding(&self) -> Option<Finding> {
        let former = self.selector_use.former();
        let selection = &self.selector_use.selection;
        let trace = self.trace(former, selection, Extras::Restored);
        let is_from_the_input =
            matches!(self.selector_use.history, History::Edited(_) | History::Created | History::Unseen);
        if is_from_the_input && !self.context.is_direct() {
            return self.left_unwritten(&trace).or_else(|| self.loss(selection, &trace)).or_else(|| self.void(&trace));
        }
        self.loss(selection, &trace)
            .or_else(|| self.gap(&trace))
            .or_else(|| self.void(&trace))
            .or_else(|| self.loss_of_extras())
    }

    fn trace(&self, former: Option<&Selection>, selection: &Selection, extras: Extras) -> Trace {
        self.timeline.trace(former, selection, self.need(), extras)
    }

    /// By its number, from 1.
    fn step(&self, number: usize) -> String {
        self.context.route.steps.get(number - 1).map_or("the end".into(), ToString::to_string)
    }

    fn need(&self) -> Coverage {
        if self.selector_use.kind == Kind::Service { Coverage::AnyReady } else { Coverage::Every }
    }

    fn report(&self, severity: Severity, selection: &Selection, fault: &str, remedy: impl Into<String>) -> Finding {
        let selectors: Vec<_> = selection.iter().map(ToString::to_string).collect();
        let message = format!("{} {fault}. It selects {}.", self.selector_use, selectors.join(" or "));
        Finding::new(SELECTOR_MISMATCH, message, remedy).with_severity(severity)
    }

    /// Pods that stay, and that it never selects again.
    fn loss(&self, selection: &Selection, trace: &Trace) -> Option<Finding> {
        trace.lost.first()?;
        let is_edited = matches!(self.selector_use.history, History::Edited(_));
        // Whoever narrows a selector, or points it at other pods, has probably meant to.
        let is_plausible = is_edited && (trace.matched_after || self.selects_other_pods());
        if is_plausible && trace.matched_after && trace.gap.is_some() && self.context.is_direct() {
            return None;
        }
        let rest = match (trace.matched_after, trace.gap) {
            (false, Some((first, _))) if first > 0 => {
                format!(", and matches no Ready pod from {} on", self.step(first))
            }
            (false, _) => ", and then matches no pod of this cluster".to_owned(),
            (true, _) => String::new(),
        };
        let remedy = match self.selector_use.history {
            History::Rewritten(_) => "Let the pods finish rolling under the operator that runs now.",
            History::Edited(_) => "Select only labels that the pods will have; spec.podMetadata.labels adds some.",
            _ => "First change the selector to labels that the pods have both now and afterwards.",
        };
        let severity = if is_plausible { Severity::Warning } else { Severity::Error };
        Some(self.report(severity, selection, &format!("loses {} for good{rest}", words::list(&trace.lost)), remedy))
    }

    /// Steps during which it is ahead of the pods.
    fn gap(&self, trace: &Trace) -> Option<Finding> {
        let (first, last) = trace.gap?;
        let start = match (first, &self.selector_use.history) {
            (0, History::Unchanged) => "from now".to_owned(),
            (0, History::Rewritten(_)) => "from the new operator's start".to_owned(),
            (0, _) => "from the write".to_owned(),
            (step, _) => format!("from {}", self.step(step)),
        };
        let step = last.checked_sub(1).and_then(|index| self.context.route.steps.get(index));
        let end = match step {
            _ if trace.stays_open => "on".to_owned(),
            Some(step) if step.pod.is_some() => format!("to the end of {step}"),
            _ => format!("until {}", self.step(last + 1)),
        };
        let fault = match self.need() {
            Coverage::AnyReady => format!(
                "matches no Ready pod {start} {end}, however long that takes, while healthy nodes lack its labels"
            ),
            Coverage::Every => format!("misses pods that lack its labels {start} {end}"),
        };
        let (severity, remedy) = match self.selector_use.history {
            History::Unchanged => {
                (Severity::Info, "Until the pods have its labels, select only those that they have now.")
            }
            History::Rewritten(_) => {
                (Severity::Error, "Upgrade one minor at a time, and let every pod restart under each before the next.")
            }
            History::Edited(_) => (Severity::Error, LABEL_FIRST),
            History::Unseen if self.need() == Coverage::AnyReady => (Severity::Error, LABEL_FIRST),
            History::Unseen => (Severity::Warning, LABEL_FIRST),
            // Nothing relies on it yet.
            History::Created => (Severity::Info, LABEL_FIRST),
        };
        Some(self.report(severity, &self.selector_use.selection, &fault, remedy))
    }

    /// A Service for this cluster that ends up with no pod, though it loses none that stays.
    fn void(&self, trace: &Trace) -> Option<Finding> {
        let selection = &self.selector_use.selection;
        let desired = self.context.desired();
        let is_for_us = trace.matched_before || selection.iter().any(|selector| selector.mentions(labels::CLUSTER));
        let awaits_pods = || {
            let mut templates = desired.racks().iter().zip(&self.context.input.desired_templates);
            templates.any(|(rack, template)| {
                rack.size() > 0 && selection.iter().any(|selector| selector.matches(&template.metadata.labels))
            })
        };
        let is_void =
            self.selector_use.kind == Kind::Service && is_for_us && !trace.matched_after && desired.size() > 0;
        if !is_void || self.selects_other_pods() {
            return None;
        }
        let is_unchanged = matches!(self.selector_use.history, History::Unchanged);
        let (severity, fault, remedy) = if trace.matched_before {
            (
                Severity::Warning,
                "is left with no pod, as all that it selects are decommissioned",
                "Move its clients to another Service first, and delete it.",
            )
        } else if is_unchanged && self.context.before().node_counts().nodes() == 0 {
            return None;
        } else if is_unchanged {
            (Severity::Info, "matches no pod", "Select only labels that the pods have, or let their rollout finish.")
        } else if awaits_pods() {
            (Severity::Error, "matches no pod, as the route ends before any has its labels", LABEL_FIRST)
        } else {
            (
                Severity::Error,
                "matches no pod, now or after this change",
                "Select only labels that the pods will have; spec.podMetadata.labels adds some.",
            )
        };
        Some(self.report(severity, selection, fault, remedy))
    }

    /// The safe route writes only the ScyllaCluster, so its steps meet the selector that is there now.
    fn left_unwritten(&self, if_written_first: &Trace) -> Option<Finding> {
        let as_it_is =
            self.selector_use.former().map(|former| (former, self.trace(Some(former), former, Extras::Restored)));
        let can_go_first = if_written_first.gap.is_none() && if_written_first.lost.is_empty();
        if let Some((former, trace)) = as_it_is.filter(|(_, trace)| !trace.lost.is_empty()) {
            let fault = format!("loses {}, as the safe route writes only the ScyllaCluster", words::list(&trace.lost));
            let remedy = match can_go_first {
                true => "Apply its new selector first, which the pods match already.",
                false => {
                    "Take three steps: add the new label under another key, change the selector, and remove the old label."
                }
            };
            return Some(self.report(Severity::Error, former, &fault, remedy));
        }
        let must_go_last =
            if_written_first.gap.is_some() && if_written_first.lost.is_empty() && if_written_first.matched_after;
        must_go_last.then(|| {
            let fault = "is ahead of the pods' labels, and the safe route does not write it";
            self.report(
                Severity::Info,
                &self.selector_use.selection,
                fault,
                "Apply it after the safe route has finished.",
            )
        })
    }

    /// Labels that were put on running pods, by hand or by a controller.
    fn loss_of_extras(&self) -> Option<Finding> {
        let selection = &self.selector_use.selection;
        let lost = self.trace(Some(selection), selection, Extras::Lost).lost;
        let fault = format!(
            "may lose {} at the restart: it relies on a label that is not in the pod template",
            words::list(&lost)
        );
        let remedy = "Add the label to spec.podMetadata.labels, unless a controller or webhook puts it back.";
        (!lost.is_empty()).then(|| self.report(Severity::Warning, selection, &fault, remedy))
    }

    fn selects_other_pods(&self) -> bool {
        let context = self.context;
        let id = &self.context.desired().id;
        let SelectorUse { kind, name, selection, .. } = self.selector_use;
        let selects = |labels: Strings| selection.iter().any(|selector| selector.matches(&labels));

        let object = context.written(*kind, name).or(context.existing(*kind, name));
        if let Some(cluster) = object.and_then(|object| Service::of(object).selector().remove(labels::CLUSTER))
            && cluster != id.name
            && context.existing(Kind::ScyllaCluster, &cluster).is_some()
        {
            return true;
        }
        let is_ours = |pod: &Pod| {
            let is_a_node = pod.label(labels::CLUSTER) == Some(&id.name) && pod.label(labels::RACK).is_some();
            is_a_node || pod.label(labels::JOB_TYPE).is_some()
        };
        let Surroundings { current, input, .. } = context.surroundings;
        let mut others = current.in_namespace::<Pod>(&id.namespace).filter(|pod| !is_ours(pod));
        let mut deployments =
            [current, input].into_iter().flat_map(|objects| objects.all(Kind::Deployment, &id.namespace));
        others.any(|pod| selects(pod.labels()))
            || deployments.any(|deployment| selects(Pod::of(&deployment["spec"]["template"]).labels()))
    }
}

const LABEL_FIRST: &str = "Label the pods first, and change the selector afterwards. `kubectl scylla apply --safe` does the first part: it writes only the ScyllaCluster.";
