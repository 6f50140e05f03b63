//! Kubernetes objects, from a cluster or a file, turned into the engine's [`State`].

pub mod budgets;
pub mod inventory;
mod orphans;
mod racks;

use serde_json::Value;

use crate::engine::state::{Rack, Report, State};
use crate::json::Lenient;
use crate::object::{Cluster, Id, Metadata};
use crate::operator::observed::{self, ManagedConfig};
use crate::operator::release::{Behaviour, Release, ReleaseError};
use crate::operator::{Operator, handoff, labels};
use inventory::{Inventory, Kind};

pub fn managed_config_name(id: &Id) -> String {
    format!("{}-managed-config", id.name)
}

pub fn upgrade_context_name(id: &Id) -> String {
    format!("{}-upgrade-context", id.name)
}

/// The ConfigMap in which an unfinished `apply --safe` keeps its journal.
pub fn journal_name(id: &Id) -> String {
    format!("{}-kubectl-scylla", id.name)
}

/// A cluster at rest shows what the operator really puts in pods, whatever its Deployment says.
pub fn operator_as_shown(operator: Operator, cluster: &Cluster, objects: &Inventory) -> Operator {
    let contradicts = |(_, set): (_, &Value)| {
        racks::is_at_rest(set) && observed::operator_image(&set["spec"]["template"]) != operator.image.as_deref()
    };
    let has_sets = stateful_sets(cluster, objects).next().is_some();
    if has_sets && stateful_sets(cluster, objects).all(contradicts) {
        return Operator { image: None, ..operator };
    }
    operator
}

/// `stored` is the ScyllaCluster with its status, or null, and `cluster` the same with its defaults.
///
/// This is the one reading of a cluster, for every command. What a complete list lacks does not exist. What files, or a
/// list that could not be read, leave out is taken to be as the spec says.
pub fn build(stored: &Value, cluster: Cluster, objects: &Inventory, operator: Operator) -> State {
    let id = cluster.id.clone();
    let datacenter = objects
        .get(Kind::ScyllaDBDatacenter, &id.namespace, &id.name)
        .filter(|_| operator.release.does(Behaviour::UsesDatacenter));
    let mut state = State::settled(cluster, &datacenter.map(Metadata::of).unwrap_or_default(), operator);
    let config = objects.get(Kind::ConfigMap, &id.namespace, &managed_config_name(&id)).map(ManagedConfig::of);

    state.report = report(&state, stored, datacenter, objects);
    state.report.behind |=
        config.as_ref().zip(state.required.first()).is_some_and(|(config, template)| !config.agrees_with(template));
    state.report.upgrading |= objects.get(Kind::ConfigMap, &id.namespace, &upgrade_context_name(&id)).is_some();
    state.racks = racks::Reader { state: &state, stored, objects, config: config.as_ref() }.racks();
    state.sort_racks();
    let orphaned = state.racks.iter().filter(|rack| stored.is_null() || rack.lacks_stateful_set);
    state.misfits = orphaned.filter_map(|rack| orphans::changed_broadcast(&state.cluster, rack, objects)).collect();
    let is_running_cleanup = |job: &&Value| {
        job.label(labels::CLUSTER) == Some(&id.name)
            && job.label(labels::JOB_TYPE) == Some("Cleanup")
            && job["status"]["completionTime"].is_null()
    };
    state.cleanup_jobs = objects
        .prefixed(Kind::Job, &id.namespace, "cleanup-")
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
pub fn before_creation(desired: &Cluster, objects: &Inventory, operator: Operator) -> State {
    let found = build(&Value::Null, desired.clone(), objects, operator.clone());
    let mut state = State::absent(desired, operator);
    state.misfits = [found.misfits, orphans::misfits_of_a_creation(desired, objects)].concat();
    state.report.upgrading = found.report.upgrading && !found.racks.is_empty();
    state.racks = found.racks;
    // A ScyllaDBDatacenter that is still there keeps the keys that it has.
    let datacenter = objects.get(Kind::ScyllaDBDatacenter, &desired.id.namespace, &desired.id.name);
    state.inheritable = datacenter.map(Metadata::of).unwrap_or_default();
    state
}

/// A cluster's StatefulSets, each with the name of its rack.
pub fn stateful_sets<'a>(cluster: &'a Cluster, objects: &'a Inventory) -> impl Iterator<Item = (&'a str, &'a Value)> {
    let prefix = cluster.stateful_set_name("");
    objects.prefixed(Kind::StatefulSet, &cluster.id.namespace, &prefix).filter_map(move |set| {
        let rack = set.name().strip_prefix(&prefix)?;
        let belongs = set.label(labels::CLUSTER).map_or(cluster.rack(rack).is_some(), |owner| owner == cluster.id.name);
        belongs.then_some((rack, set))
    })
}

/// The ScyllaDBDatacenter speaks first where there is one: some releases copy its generations wrongly.
fn report(state: &State, stored: &Value, datacenter: Option<&Value>, objects: &Inventory) -> Report {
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
        (condition["status"] == status).then(|| text.replace('\n', " "))
    };
    let degraded =
        message(source, "Degraded", "True").or_else(|| message(stored, "Degraded", "True").filter(|_| behind));
    Report {
        behind,
        upgrading: !stored["status"]["upgrade"].is_null(),
        progressing: message(source, "Progressing", "True").or_else(|| message(source, "Available", "False")),
        // Old releases cannot make a certificate for a cluster of no members, which adding one cures.
        degraded: degraded.filter(|_| state.cluster.size() > 0),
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
    let templates = ours(Kind::StatefulSet).map(|set| &set["spec"]["template"]).chain(ours(Kind::Pod));
    deployed.into_iter().chain(templates.filter_map(observed::operator_image)).find_map(Release::of_image)
}
