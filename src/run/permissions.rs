//! What an apply must be allowed to do, asked before its first write. The Roles in `docs/rbac` grant all of it.

use futures::future::try_join_all;

use super::RunError;
use super::job::ApplyJob;
use crate::client::api::{Address, Api};
use crate::engine::route::StepKind;
use crate::k8s::kind::Kind;
use crate::model::node_work::Chore;
use crate::model::overrides::Override;
use crate::operator::names::journal_name;

/// Without these, nothing says whether a pod would come back.
pub const HOSTS_AND_VOLUMES: [Kind; 2] = [Kind::Node, Kind::PersistentVolume];

pub async fn check(api: &Api, job: &ApplyJob) -> Result<(), RunError> {
    let id = job.input.id();
    let all = |kind| Address::all(kind, &id.namespace);
    let ours = |kind| all(kind).named(&journal_name(id));
    let listed = crate::load::survey::workloads(&id.namespace).into_iter().map(|address| ("list", all(address.kind)));
    let mut needs: Vec<_> = listed.collect();
    needs.extend(crate::load::survey::config_maps(id).map(|address| ("get", address)));
    let changes = [
        ("patch", all(Kind::ScyllaCluster).named(&id.name)),
        ("patch", all(Kind::StatefulSet)),
        ("get", all(Kind::StatefulSet)),
        ("patch", all(Kind::Pod)),
        ("delete", all(Kind::Pod)),
    ];
    needs.extend(changes.into_iter().filter(|_| job.has_work() && !job.input.work().stands_alone()));
    needs.push(("get", ours(Kind::Lease)));
    for kind in [Kind::ConfigMap, Kind::Lease] {
        needs.extend([("create", all(kind)), ("patch", ours(kind)), ("delete", ours(kind))]);
    }
    // A member that is not changed is only read and locked.
    if !job.has_work() {
        return require(api, &id.namespace, &needs).await;
    }
    needs.extend(of_work(job));
    if job.input.work().stands_alone() {
        return require(api, &id.namespace, &needs).await;
    }
    let repairs = job.plan.safe.steps_of(StepKind::Restart).any(|step| step.is_a_repair);
    let scrubs = job.input.restoration().is_some_and(|restoration| restoration.leftovers != Default::default());
    let is_partly_updated = job.input.before.racks.iter().any(|rack| !rack.recreates_updated_pods());
    let advances = is_partly_updated && job.plan.safe.count(StepKind::Deliver) > 0;
    let scales = job.plan.safe.count(StepKind::Add) + job.plan.safe.count(StepKind::Decommission) > 0;
    needs.extend((repairs || advances).then(|| ("patch", all(Kind::StatefulSet).status())));
    needs.extend(super::grow::permissions(job));
    needs.extend((scrubs || scales).then(|| ("patch", all(Kind::ScyllaDBDatacenter).named(&id.name))));
    needs.extend((!job.input.before.exists).then(|| ("create", all(Kind::ScyllaCluster))));
    require(api, &id.namespace, &needs).await
}

fn of_work(job: &ApplyJob) -> Vec<(&'static str, Address)> {
    let (work, namespace) = (job.input.work(), &job.input.id().namespace);
    let all = |kind| Address::all(kind, namespace);
    let mut needs = Vec::new();
    if work.tasks.iter().any(|task| !matches!(task.chore, Chore::Spare(_))) {
        needs.push(("create", all(Kind::Pod).eviction()));
        let lists = HOSTS_AND_VOLUMES.map(|kind| ("list", Address::all(kind, "")));
        needs.extend(lists.into_iter().filter(|_| !job.input.settings.allows(Override::EvidenceMissing)));
    }
    if work.tasks.iter().any(|task| !matches!(task.chore, Chore::Evict { .. })) {
        needs.extend([("patch", all(Kind::Service)), ("patch", all(Kind::PersistentVolumeClaim))]);
    }
    if work.replaces_nodes() {
        let hosts = Address::all(Kind::Node, "");
        needs.extend([("delete", all(Kind::PersistentVolumeClaim)), ("delete", all(Kind::Pod)), ("get", hosts)]);
    }
    for host in &work.drain.hosts {
        needs.extend(["get", "patch"].map(|verb| (verb, Address::one(Kind::Node, "", host))));
    }
    for edit in &work.config_maps {
        needs.extend(["get", "patch", "delete"].map(|verb| (verb, all(Kind::ConfigMap).named(&edit.name))));
    }
    needs
}

pub async fn require(api: &Api, namespace: &str, needs: &[(&str, Address)]) -> Result<(), RunError> {
    let answers = try_join_all(needs.iter().map(|(verb, address)| api.may(verb, address))).await?;
    let denied = needs.iter().zip(answers).filter(|(_, allowed)| !allowed);
    let mut missing: Vec<_> = denied.map(|((verb, address), _)| format!("{verb} {}", address.resource())).collect();
    missing.dedup();
    if missing.is_empty() { Ok(()) } else { Err(RunError::Forbidden { namespace: namespace.to_owned(), missing }) }
}
