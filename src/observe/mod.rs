//! Kubernetes objects, from a cluster or a file, turned into the engine's [`State`].

pub mod budgets;
mod conditions;
pub mod contacts;
pub mod document;
pub mod gossip_view;
pub mod identity;
mod orphans;
pub mod particulars;
mod racks;
pub mod volumes;

use serde_json::Value;

use crate::k8s::inventory::Inventory;
use crate::k8s::kind::Kind;
use crate::k8s::meta::{Id, Metadata};
use crate::k8s::views::{Job, StatefulSet, View};
use crate::k8s::write;
use crate::model::state::{OperatorReport, Rack, State};
use crate::operator::cluster::ScyllaCluster;
use crate::operator::names::{managed_config_name, upgrade_context_name};
use crate::operator::observed::{self, ManagedConfig};
use crate::operator::release::{Behaviour, Release, ReleaseError};
use crate::operator::{Operator, dead_ends, handoff, labels, parallel};
use crate::util::json::Lenient;

/// A cluster at rest shows what the operator really puts in pods, whatever its Deployment says.
pub fn operator_as_shown(operator: Operator, cluster: &ScyllaCluster, objects: &Inventory) -> Operator {
    let contradicts = |(_, set): (_, StatefulSet)| {
        racks::is_at_rest(set) && observed::operator_image(set.template()) != operator.image.as_deref()
    };
    let has_sets = stateful_sets(cluster, objects).next().is_some();
    if has_sets && stateful_sets(cluster, objects).all(contradicts) {
        return Operator { image: None, ..operator };
    }
    operator
}

/// `stored` is the ScyllaCluster with its status, if it exists, and `cluster` the same with its defaults.
///
/// This is the one reading of a cluster, for every command. What a complete list lacks does not exist. What files, or a
/// list that could not be read, leave out is taken to be as the spec says.
pub fn build(stored: Option<&Value>, cluster: ScyllaCluster, objects: &Inventory, operator: Operator) -> State {
    let id = cluster.id.clone();
    let datacenter = if operator.release.does(Behaviour::UsesDatacenter) {
        objects.get(Kind::ScyllaDBDatacenter, &id.namespace, &id.name)
    } else {
        None
    };
    let mut state = State::settled(cluster, &datacenter.map(Metadata::of).unwrap_or_default(), operator);
    let config = objects.get(Kind::ConfigMap, &id.namespace, &managed_config_name(&id)).map(ManagedConfig::of);

    if let Some(stored) = stored {
        state.is_parallel_by_default =
            !write::came_from_a_cluster(stored) && parallel::is_on_by_default(&state.cluster, state.operator.release);
        state.report = report(&state, stored, datacenter, objects);
    }
    state.report.behind |=
        config.as_ref().zip(state.required.first()).is_some_and(|(config, template)| !config.agrees_with(template));
    state.report.upgrading |= objects.get(Kind::ConfigMap, &id.namespace, &upgrade_context_name(&id)).is_some();
    state.racks = racks::RackReader { state: &state, stored, objects, config: config.as_ref() }.racks();
    state.sort_racks();
    state.volumes = volumes::read(&state.cluster, &state.racks, datacenter, objects);
    let orphaned = state.racks.iter().filter(|rack| stored.is_none() || rack.lacks_stateful_set);
    state.mismatches = orphaned.filter_map(|rack| orphans::changed_broadcast(&state.cluster, rack, objects)).collect();
    let is_running_cleanup = |job: &Job| {
        job.label(labels::CLUSTER) == Some(&id.name)
            && job.label(labels::JOB_TYPE) == Some("Cleanup")
            && !job.has_completed()
    };
    state.cleanup_jobs = objects
        .starting_with(&id.namespace, "cleanup-")
        .filter(is_running_cleanup)
        .map(|job| job.name().to_owned())
        .collect();
    if objects.is_complete(Kind::PodDisruptionBudget, &id.namespace)
        && stateful_sets(&state.cluster, objects).next().is_some()
    {
        state.budgets.clear();
    }
    budgets::add(&mut state, objects, objects, &[]);
    if state.report.upgrading {
        state.racks.iter_mut().for_each(Rack::follow_upgrade);
    }
    state
}

/// The moment before `desired` is created, with whatever nodes of an earlier cluster of its name are still there.
pub fn before_creation(desired: &ScyllaCluster, objects: &Inventory, operator: Operator) -> State {
    let found = build(None, desired.clone(), objects, operator.clone());
    let mut state = State::absent(desired, operator);
    state.mismatches = [found.mismatches, orphans::mismatches_of_a_creation(desired, objects)].concat();
    let without_stateful_set = found.racks.iter().filter(|rack| rack.lacks_stateful_set);
    state.mismatches.extend(without_stateful_set.filter_map(|rack| orphans::gap(desired, rack, objects)));
    state.report.upgrading = found.report.upgrading && !found.racks.is_empty();
    state.racks = found.racks;
    // A ScyllaDBDatacenter that is still there keeps the keys that it has.
    let datacenter = objects.get(Kind::ScyllaDBDatacenter, &desired.id.namespace, &desired.id.name);
    state.inheritable = datacenter.map(Metadata::of).unwrap_or_default();
    state
}

/// A cluster's StatefulSets, each with the name of its rack.
pub fn stateful_sets<'a>(
    cluster: &'a ScyllaCluster,
    objects: &'a Inventory,
) -> impl Iterator<Item = (&'a str, StatefulSet<'a>)> {
    let prefix = cluster.stateful_set_name("");
    objects.starting_with::<StatefulSet>(&cluster.id.namespace, &prefix).filter_map(move |set| {
        let rack = set.name().strip_prefix(&prefix)?;
        let belongs = set.label(labels::CLUSTER).map_or(cluster.rack(rack).is_some(), |owner| owner == cluster.id.name);
        belongs.then_some((rack, set))
    })
}

/// The ScyllaDBDatacenter speaks first where there is one: some releases copy its generations wrongly.
fn report(state: &State, stored: &Value, datacenter: Option<&Value>, objects: &Inventory) -> OperatorReport {
    let is_listed = |kind| objects.is_complete(kind, &state.cluster.id.namespace);
    let release = state.operator.release;
    let source = datacenter.unwrap_or(stored);
    let lags = |seen: &Value| match seen["observedGeneration"].as_i64() {
        Some(seen) => Some(seen) < source["metadata"]["generation"].as_i64(),
        // A file may leave the status out. A live object has none until the operator has seen it.
        None => is_listed(Kind::ScyllaCluster),
    };
    let behind = match datacenter {
        Some(datacenter) => lags(&datacenter["status"]) || !handoff::has_arrived(&state.cluster, datacenter, release),
        None if release.does(Behaviour::UsesDatacenter) => is_listed(Kind::ScyllaDBDatacenter),
        None => lags(&stored["status"]),
    };
    let message = |object: &Value, kind, status: &str| {
        let condition = object.condition(kind);
        let text =
            Some(condition["message"].text()).filter(|text| !text.is_empty()).unwrap_or(condition["reason"].text());
        (condition["status"] == status).then(|| text.to_owned())
    };
    let mut degraded = message(source, "Degraded", "True");
    // A ScyllaCluster that never reaches its ScyllaDBDatacenter says why itself.
    if degraded.is_none() && behind {
        degraded = message(stored, "Degraded", "True");
    }
    // It keeps templates from the racks, which a plan tells, and nothing else. A controller that fails no longer
    // updates its Progressing condition.
    let has_a_short_tag = degraded.as_deref().is_some_and(dead_ends::is_about_a_short_tag);
    degraded = degraded.map(|text| text.replace('\n', " ")).filter(|_| !has_a_short_tag);
    OperatorReport {
        behind,
        upgrading: !stored["status"]["upgrade"].is_null(),
        progressing: message(source, "Progressing", "True")
            .or_else(|| message(source, "Available", "False"))
            .filter(|_| !has_a_short_tag)
            .map(|text| conditions::in_brief(&text)),
        // Old releases cannot make a certificate for a cluster of no members, which adding one cures.
        degraded: if state.cluster.size() == 0 { None } else { degraded },
    }
}

/// The operator's Deployment, if it is among the objects.
pub fn operator_container(objects: &Inventory) -> Option<&Value> {
    let containers = objects.everywhere(Kind::Deployment).flat_map(|deployment| {
        let is_operator = deployment.name() == "scylla-operator"
            || deployment.label("app.kubernetes.io/name") == Some("scylla-operator");
        deployment["spec"]["template"]["spec"]["containers"].items().iter().filter(move |_| is_operator)
    });
    let mut containers = containers.filter(|container| container["args"][0] != "run-webhook-server");
    containers.clone().find(|container| container["name"] == "scylla-operator").or(containers.next())
}

/// The image that the operator is told to put in pods.
pub fn sidecar_image(objects: &Inventory) -> Option<String> {
    let container = operator_container(objects)?;
    let flag = container["args"].items().iter().find_map(|argument| argument.text().strip_prefix("--image="));
    flag.or(container["env"].named("SCYLLA_OPERATOR_IMAGE")["value"].as_str())
        .filter(|image| !image.contains("$("))
        .map(str::to_owned)
}

/// The release that the operator's Deployment names or, failing that, the one that last wrote this cluster's pods.
pub fn detect_release(id: &Id, objects: &Inventory) -> Option<Result<Release, ReleaseError>> {
    let deployed = operator_container(objects).map(|container| container["image"].text());
    let prefix = format!("{}-", id.name);
    let ours = |kind| {
        objects.prefixed(kind, &id.namespace, &prefix).filter(|object| object.label(labels::CLUSTER) == Some(&id.name))
    };
    let templates = ours(Kind::StatefulSet).map(|set| StatefulSet::of(set).template()).chain(ours(Kind::Pod));
    deployed.into_iter().chain(templates.filter_map(observed::operator_image)).find_map(Release::of_image)
}
