//! The Services, PodDisruptionBudgets and NetworkPolicies that may select a cluster's pods, before and after a change.

use std::collections::BTreeSet;
use std::fmt;

use serde_json::Value;

use crate::checks::Context;
use crate::k8s::kind::Kind;
use crate::k8s::selector::Selector;
use crate::k8s::views::{DisruptionBudget, Service, View};
use crate::operator::labels;
use crate::util::json::Lenient;

/// It selects a pod if any of these does.
pub type Selection = Vec<Selector>;

/// One selector of one object.
pub struct SelectorUse {
    pub kind: Kind,
    pub name: String,
    pub part: Part,
    pub history: History,
    /// As it is once the change is made.
    pub selection: Selection,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Part {
    /// The pods that the object itself applies to.
    Own,
    /// The pods that a rule of a NetworkPolicy lets traffic come from, or go to.
    Peers,
}

pub enum History {
    Unchanged,
    /// The input changes it from this.
    Edited(Selection),
    /// The new operator changes it from this.
    Rewritten(Selection),
    /// The input creates it.
    Created,
    /// It is in the input, and we cannot tell what is there now.
    Unseen,
}

impl SelectorUse {
    pub fn former(&self) -> Option<&Selection> {
        match &self.history {
            History::Unchanged => Some(&self.selection),
            History::Edited(former) | History::Rewritten(former) => Some(former),
            History::Created | History::Unseen => None,
        }
    }
}

impl fmt::Display for SelectorUse {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let part = if self.part == Part::Peers { "A rule of " } else { "" };
        write!(f, "{part}{} {}", self.kind, self.name)
    }
}

/// Those that name no cluster are many and mostly about other pods, so they count only if they or the pods change.
pub fn all(context: &Context, pods_change: bool) -> Vec<SelectorUse> {
    let id = &context.desired().id;
    let surroundings = context.surroundings;
    let mut uses = the_operators(context);
    let own: Vec<_> = uses.iter().map(|selector_use| (selector_use.kind, selector_use.name.clone())).collect();
    for kind in [Kind::Service, Kind::PodDisruptionBudget, Kind::NetworkPolicy] {
        let named = [&surroundings.current, &surroundings.input]
            .map(|objects| objects.selecting(kind, &id.namespace, Some(&id.name)));
        let mut names: BTreeSet<_> = named.into_iter().flatten().collect();
        names.extend(surroundings.input.selecting(kind, &id.namespace, None));
        if pods_change {
            names.extend(surroundings.current.selecting(kind, &id.namespace, None));
        }
        names.retain(|name| !own.iter().any(|own| own.0 == kind && own.1 == *name));
        for name in names {
            uses.extend([Part::Own, Part::Peers].into_iter().flat_map(|part| of_object(context, kind, name, part)));
        }
    }
    uses
}

/// The operator keeps these as it wants them, and a new one rewrites them without waiting for its rollout.
fn the_operators(context: &Context) -> Vec<SelectorUse> {
    let cluster = context.desired();
    let name = &context.desired().id.name;
    let releases = [context.former_release(), context.release()];
    let objects = [
        (
            Kind::Service,
            format!("{name}-client"),
            releases.map(|release| labels::client_service_selector(cluster, release)),
        ),
        (Kind::PodDisruptionBudget, name.clone(), releases.map(|release| labels::budget_selector(cluster, release))),
    ];
    let selector_use = |(kind, name, [old, new]): (Kind, String, [Selector; 2])| {
        let live = context.existing(kind, &name).and_then(|object| selections(kind, object, Part::Own).pop());
        let (history, selection) = match (live, context.input.leaving) {
            (live, Some(_)) if old != new => (History::Rewritten(live.unwrap_or(vec![old])), vec![new]),
            (Some(live), _) => (History::Unchanged, live),
            // The release may be only assumed, and then its selector says nothing about these pods.
            (None, None) => return None,
            (None, Some(_)) => (History::Unchanged, vec![new]),
        };
        Some(SelectorUse { kind, name, part: Part::Own, history, selection })
    };
    objects.into_iter().filter_map(selector_use).collect()
}

fn of_object(context: &Context, kind: Kind, name: &str, part: Part) -> Vec<SelectorUse> {
    let read = |object: Option<&Value>| object.map(|object| selections(kind, object, part));
    let existing = read(context.existing(kind, name));
    let written = read(context.written(kind, name));
    let is_listed = context.surroundings.current.is_complete(kind, &context.desired().id.namespace);
    let is_unseen = existing.is_none() && !is_listed && !context.surroundings.has_past;
    let former = existing.unwrap_or_default();
    let coming = written.unwrap_or_else(|| former.clone());
    // Rules have no names. Those that are not on both sides pair up in order.
    let mut replaced = former.iter().filter(|selection| !coming.contains(selection)).cloned();
    let selector_use = |selection: &Selection| {
        let history = if is_unseen {
            History::Unseen
        } else if former.contains(selection) {
            History::Unchanged
        } else {
            replaced.next().map_or(History::Created, History::Edited)
        };
        SelectorUse { kind, name: name.to_owned(), part, history, selection: selection.clone() }
    };
    coming.iter().map(selector_use).collect()
}

fn selections(kind: Kind, object: &Value, part: Part) -> Vec<Selection> {
    let spec = &object["spec"];
    let own = match (kind, part) {
        (Kind::Service, Part::Own) => {
            let labels = Service::of(object).selector();
            (!labels.is_empty()).then(|| Selector::of_labels(&labels))
        }
        (Kind::PodDisruptionBudget, Part::Own) => DisruptionBudget::of(object).selector(),
        (Kind::NetworkPolicy, Part::Own) => Selector::parse(&spec["podSelector"]),
        (Kind::NetworkPolicy, Part::Peers) => {
            let namespace = object["metadata"]["namespace"].as_str();
            let rules = [("ingress", "from"), ("egress", "to")].into_iter();
            let peers =
                rules.flat_map(|(rules, peers)| spec[rules].items().iter().map(move |rule| rule[peers].items()));
            return peers.map(|peers| peers.iter().filter_map(|peer| local_peer(peer, namespace)).collect()).collect();
        }
        _ => None,
    };
    own.into_iter().map(|selector| vec![selector]).collect()
}

/// The pod selector of a peer that takes in the policy's own namespace, as far as that one's name tells.
fn local_peer(peer: &Value, namespace: Option<&str>) -> Option<Selector> {
    let is_local = Selector::parse(&peer["namespaceSelector"]).is_none_or(|selector| {
        selector.matches_by(|key| if key == "kubernetes.io/metadata.name" { namespace } else { None })
    });
    if is_local { Selector::parse(&peer["podSelector"]) } else { None }
}
