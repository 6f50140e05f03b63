//! A change in the number of shards.

use std::collections::{BTreeMap, BTreeSet};

use super::context::started_racks;
use super::needs::nothing_more;
use super::shared::launch::shards;
use super::shared::tablets::may_have_tablets;
use super::{Check, Context};
use crate::k8s::path::Path;
use crate::model::finding::{Finding, FindingKind, Severity};
use crate::operator::pod_inputs::Input;
use crate::operator::release::START_SECONDS;
use crate::operator::spec::RackSpec;
use crate::operator::startup::flags_in_force;
use crate::scylladb::database::QuorumRequirement;
use crate::scylladb::keyspace::Distribution;
use crate::util::words;

pub const CPU_RESHARD: FindingKind = FindingKind {
    id: "cpu-reshard",
    severity: Severity::Warning,
    meaning: "The number of shards changes, so each node reshards its data before it serves, which can outlast the startup probe. With fewer shards, a node that holds tablets refuses to start; that is an error where a keyspace is known to use tablets.",
    advice: "Use `apply --safe`, and allow for slow starts. To shrink nodes that hold tablets, move to a new rack.",
};

pub const CHECK: Check = Check { defines: &[CPU_RESHARD], needs: nothing_more, run: &[resharding] };

/// The racks by the shards that their nodes go from and to.
fn shard_changes<'a>(context: &'a Context) -> BTreeMap<(u32, u32), Vec<&'a RackSpec>> {
    let before = context.before();
    let desired = context.desired();
    let old_flags = flags_in_force(&before.cluster.spec, context.former_release());
    let new_flags = flags_in_force(&desired.spec, context.release());
    let mut racks_by_change = BTreeMap::<_, Vec<&RackSpec>>::new();
    for rack in desired.racks() {
        let Some((running, to)) = before.rack(&rack.name).zip(shards(&rack.resources, &new_flags)) else { continue };
        // A node that never came up on its template still has the shards of the one before.
        let staying = running.nodes.runs().filter(|(ordinals, node)| ordinals.start < rack.size() && node.is_up());
        let counts = staying.filter_map(|(_, node)| shards(node.revision.template.get(Input::Resources), &old_flags));
        if let Some(from) = counts.filter(|&from| from != to).max() {
            racks_by_change.entry((from, to)).or_default().push(rack);
        }
    }
    racks_by_change
}

pub fn racks_with_more_shards<'a>(context: &'a Context) -> BTreeSet<&'a str> {
    let growing = shard_changes(context).into_iter().filter(|((from, to), _)| to > from);
    growing.flat_map(|(_, racks)| racks).map(|rack| rack.name.as_str()).collect()
}

fn resharding(context: &Context) -> Vec<Finding> {
    let before = context.before();
    let old_flags = flags_in_force(&before.cluster.spec, context.former_release());
    let new_flags = flags_in_force(&context.desired().spec, context.release());
    let started: BTreeSet<_> = started_racks(&context.route.steps);
    let finding = |((from, to), racks): ((u32, u32), Vec<&RackSpec>)| {
        let was_asked_for = |rack: &RackSpec| {
            before.cluster.rack(&rack.name).is_some_and(|old| shards(&old.resources, &old_flags) == Some(to))
        };
        let concerns_this_change =
            racks.iter().any(|rack| started.contains(rack.name.as_str()) || !was_asked_for(rack));
        let lead =
            format!("Rack {} goes from {from} to {to} shards.", words::list(racks.iter().map(|rack| &rack.name)));
        let remedy = match old_flags.value("smp").is_some() && new_flags.value("smp").is_none() {
            true => format!("They ran with --smp, so first raise resources.limits.cpu to {from}."),
            false => "Keep the CPU limit. For smaller nodes, add a rack of that size and then empty this one.".into(),
        };
        let finding = (to < from).then(|| lost_tablets(context, &lead, &remedy)).flatten();
        let finding = finding.unwrap_or_else(|| slow_start(context, &lead));
        Some(
            finding.at(Path::rack(&racks.first()?.name).keys("resources.limits.cpu")).info_unless(concerns_this_change),
        )
    };
    shard_changes(context).into_iter().filter_map(finding).collect()
}

fn slow_start(context: &Context, lead: &str) -> Finding {
    let message = format!(
        "{lead} This is no ordinary restart: each node reshards its vnode tables before it serves, which may outlast the {START_SECONDS} seconds of the startup probe."
    );
    let remedy = format!(
        "If the probe kills a node meanwhile, run `{} scylla/node-maintenance=`, and remove that label once the node is up.",
        context.kubectl("label service", "POD")
    );
    Finding::new(CPU_RESHARD, message, remedy)
}

pub enum TabletUse<'a> {
    Known(&'a QuorumRequirement),
    Possible,
}

/// None if this datacenter is known to hold no tablets.
pub fn tablet_use<'a>(context: &Context<'a>) -> Option<TabletUse<'a>> {
    let datacenter = &context.desired().spec.datacenter.name;
    let requirements = context.database.requirements.iter();
    let mut local = requirements.filter(|requirement| requirement.replication.factor_in(datacenter).replicas() > 0);
    match local.clone().find(|requirement| requirement.distribution == Distribution::Tablets) {
        Some(requirement) => Some(TabletUse::Known(requirement)),
        None => local.any(|requirement| may_have_tablets(context, requirement)).then_some(TabletUse::Possible),
    }
}

fn lost_tablets(context: &Context, lead: &str, remedy: &str) -> Option<Finding> {
    Some(match tablet_use(context)? {
        TabletUse::Known(requirement) => {
            let keyspaces = requirement.named_keyspaces().unwrap_or("a keyspace".into());
            let message = format!("{lead} A node with tablets of {keyspaces} on a removed shard refuses to start.");
            Finding::new(CPU_RESHARD, message, remedy).with_severity(Severity::Error)
        }
        TabletUse::Possible => {
            let message = format!(
                "{lead} If any keyspace uses tablets, as new ones do by default, the nodes refuse to start. If none does, they reshard, which may outlast the {START_SECONDS} seconds of the startup probe."
            );
            Finding::new(CPU_RESHARD, message, format!("Pass --schema to tell. With tablets: {remedy}"))
        }
    })
}
