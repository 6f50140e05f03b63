//! The PodDisruptionBudgets that select a cluster's nodes, and the other pods that they select.

use std::sync::Arc;

use crate::k8s::budget::{Budget, OtherPod, Owner};
use crate::k8s::inventory::Inventory;
use crate::k8s::views::{Pod, View};
use crate::model::state::State;
use crate::operator::template::Template;

/// Adds the budgets of `source` that select a node now or on one of the `coming` templates, replacing any of the same name.
pub fn add(state: &mut State, source: &Inventory, pods: &Inventory, coming: &[Arc<Template>]) {
    let namespace = state.cluster.id.namespace.clone();
    for budget in source.in_namespace(&namespace).filter_map(Budget::read) {
        let mut templates = state.required.iter().chain(coming);
        let concerns_us = state.selected(&budget.selector).pods > 0
            || templates.any(|template| budget.selector.matches(&template.metadata.labels));
        state.budgets.retain(|known| known.name != budget.name);
        state.budgets.extend(concerns_us.then_some(budget));
    }
    let sets: Vec<_> = state.racks.iter().map(|rack| state.cluster.stateful_set_name(&rack.name)).collect();
    let is_node = |pod: &Pod| {
        pod.name()
            .rsplit_once('-')
            .is_some_and(|(set, ordinal)| sets.iter().any(|ours| ours == set) && ordinal.parse::<u32>().is_ok())
    };
    for budget in &mut state.budgets {
        let selected = pods
            .in_namespace::<Pod>(&namespace)
            .filter(|pod| budget.selector.matches_by(|key| pod.label(key)) && !is_node(pod));
        budget.other_pods = selected
            .map(|pod| OtherPod { name: pod.name().to_owned(), ready: pod.is_ready(), owner: owner(pod) })
            .collect();
    }
}

fn owner(pod: Pod) -> Owner {
    match pod.controller() {
        None => Owner::Nobody,
        Some(("StatefulSet" | "ReplicaSet" | "ReplicationController", _)) => Owner::Scalable,
        Some((kind, name)) => Owner::Unscalable(format!("{kind}/{name}")),
    }
}
