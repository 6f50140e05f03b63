//! CPU, memory and time: whether a node can start and stop with what it is given.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use super::launch::{self, Hazard};
use super::{Context, arguments, started_racks};
use crate::availability::database::Demand;
use crate::availability::keyspace::{Distribution, Replication};
use crate::finding::{Finding, FindingId, Severity};
use crate::object::Cluster;
use crate::object::path::Path;
use crate::object::spec::{Rack, millis};
use crate::operator::release::{Behaviour, Release, START_SECONDS, STOP_SECONDS};
use crate::operator::template::Input;
use crate::scylladb::args::Parsed;
use crate::scylladb::memory::{self, LEAST_PER_SHARD, MIB, Sizing};
use crate::scylladb::version::Version;
use crate::words;

/// One for each CPU of the limit, rounded up.
fn shards(resources: &Value, flags: &Parsed) -> Option<u32> {
    let of_limit = || u32::try_from((millis(&resources["limits"]["cpu"])? + 999) / 1000).ok();
    flags.value("smp").and_then(|smp| smp.parse().ok()).or_else(of_limit).filter(|&shards| shards > 0)
}

pub fn memory(context: &Context) -> Vec<Finding> {
    launch::judge(context, |cluster: &Cluster, release: Release| {
        let flags = arguments::in_force(&cluster.spec, release);
        let racks = cluster.racks().iter().filter(|rack| rack.size() > 0);
        racks.filter_map(|rack| starved(cluster, rack, &flags)).collect()
    })
}

fn starved(cluster: &Cluster, rack: &Rack, flags: &Parsed) -> Option<Hazard> {
    let size = |flag| flags.value(flag).and_then(memory::parse_size);
    let (shards, limit) = (shards(&rack.resources, flags)?, rack.limit("memory").filter(|&limit| limit > 0)? / 1000);
    let version = Version::from_tag(&cluster.spec.version);
    let sizing = Sizing { shards: shards.into(), reserve: size("reserve-memory"), version };
    let available = sizing.available(limit);
    let per_shard = size("memory").unwrap_or(available) / sizing.shards;
    let (fault, remedy) = match size("memory") {
        Some(asked) if asked > available => (
            format!("has {} MiB left after ScyllaDB's reserve, and --memory asks for {}", available / MIB, asked / MIB),
            "Remove --memory from spec.scyllaArgs, or raise the memory limit.".to_owned(),
        ),
        _ if per_shard >= LEAST_PER_SHARD || cluster.spec.developer_mode => return None,
        asked => (
            format!(
                "has {} MiB a shard ({}, {} MiB, less ScyllaDB's reserve), against a floor of 1 GiB outside developer mode",
                per_shard / MIB,
                words::count(shards as usize, "shard"),
                limit / MIB
            ),
            format!(
                "{} the memory limit at least {}Gi. For a test cluster, set spec.developerMode.",
                if asked.is_some() { "Remove --memory from spec.scyllaArgs, and make" } else { "Make" },
                sizing.least_limit()
            ),
        ),
    };
    let finding =
        Finding::new(FindingId::MemoryPerShard, format!("Rack {} {fault}. ScyllaDB exits.", rack.name), remedy);
    Some(Hazard {
        cause: format!("{} {fault}", rack.name),
        finding: finding.at(Path::rack(&rack.name).keys("resources.limits.memory")),
    })
}

pub fn resharding(context: &Context) -> Vec<Finding> {
    let (before, desired) = (context.before(), context.desired());
    let old_flags = arguments::in_force(&before.cluster.spec, context.former_release());
    let new_flags = arguments::in_force(&desired.spec, context.release());
    let mut racks_by_change = BTreeMap::<_, Vec<&Rack>>::new();
    for rack in desired.racks() {
        let Some((running, to)) = before.rack(&rack.name).zip(shards(&rack.resources, &new_flags)) else { continue };
        // A node that never came up on its template still has the shards of the one before.
        let staying = running.nodes.runs().filter(|(ordinals, node)| ordinals.start < rack.size() && node.is_up());
        let counts = staying.filter_map(|(_, node)| shards(node.revision.template.get(Input::Resources), &old_flags));
        if let Some(from) = counts.filter(|&from| from != to).max() {
            racks_by_change.entry((from, to)).or_default().push(rack);
        }
    }
    let started: BTreeSet<_> = started_racks(&context.route.steps);
    let finding = |((from, to), racks): ((u32, u32), Vec<&Rack>)| {
        let was_asked_for = |rack: &Rack| {
            before.cluster.rack(&rack.name).is_some_and(|old| shards(&old.resources, &old_flags) == Some(to))
        };
        let concerns_this_change =
            racks.iter().any(|rack| started.contains(rack.name.as_str()) || !was_asked_for(rack));
        let subject =
            format!("Rack {} goes from {from} to {to} shards.", words::list(racks.iter().map(|rack| &rack.name)));
        let remedy = match old_flags.value("smp").is_some() && new_flags.value("smp").is_none() {
            true => format!("They ran with --smp, so first raise resources.limits.cpu to {from}."),
            false => "Keep the CPU limit. For smaller nodes, add a rack of that size and then empty this one.".into(),
        };
        let finding = (to < from).then(|| lost_tablets(context, &subject, &remedy)).flatten();
        let finding = finding.unwrap_or_else(|| slow_start(context, &subject));
        Some(
            finding.at(Path::rack(&racks.first()?.name).keys("resources.limits.cpu")).info_unless(concerns_this_change),
        )
    };
    racks_by_change.into_iter().filter_map(finding).collect()
}

fn slow_start(context: &Context, subject: &str) -> Finding {
    let message = format!(
        "{subject} This is no ordinary restart: each node reshards its vnode tables before it serves, which may outlast the {START_SECONDS} seconds of the startup probe."
    );
    let remedy = format!(
        "If the probe kills a node meanwhile, run `{} scylla/node-maintenance=`, and remove that label once the node is up.",
        context.kubectl("label service", "POD")
    );
    Finding::new(FindingId::CpuReshard, message, remedy)
}

fn lost_tablets(context: &Context, subject: &str, remedy: &str) -> Option<Finding> {
    let datacenter = &context.desired().spec.datacenter.name;
    let demands = context.database.demands.iter();
    let mut local = demands.filter(|demand| demand.replication.factor_in(datacenter).replicas() > 0);
    if let Some(demand) = local.clone().find(|demand| demand.distribution == Distribution::Tablets) {
        let keyspaces = demand.subject().unwrap_or("a keyspace".into());
        let message = format!("{subject} A node with tablets of {keyspaces} on a removed shard refuses to start.");
        return Some(Finding::new(FindingId::CpuReshard, message, remedy).with_severity(Severity::Error));
    }
    local.any(|demand| may_have_tablets(context, demand)).then(|| {
        let message = format!(
            "{subject} If any keyspace uses tablets, as new ones do by default, the nodes refuse to start. If none does, they reshard, which may outlast the {START_SECONDS} seconds of the startup probe."
        );
        Finding::new(FindingId::CpuReshard, message, format!("Pass --schema to tell. With tablets: {remedy}"))
    })
}

/// Whether nothing at hand rules out that these keyspaces use tablets.
pub fn may_have_tablets(context: &Context, demand: &Demand) -> bool {
    demand.distribution == Distribution::Unknown
        && !matches!(demand.replication, Replication::Simple(_))
        && context.before().running_version().is_none_or(Version::has_tablets)
}

pub fn stop_budget(context: &Context) -> Vec<Finding> {
    launch::judge(context, |cluster, release| {
        let delay = cluster.spec.min_termination_grace_period_seconds;
        let too_long = delay.filter(|&delay| delay >= STOP_SECONDS && release.does(Behaviour::SleepsBeforeStop));
        let hazard = |delay: i32| {
            let message = format!(
                "A stopping pod first waits {delay} seconds, but is killed after {STOP_SECONDS}, which cannot be raised. ScyllaDB gets no time to shut down."
            );
            let remedy = "Keep it to what your load balancer needs to drop an endpoint, such as 60.";
            let finding = Finding::new(FindingId::StopBudget, message, remedy);
            Hazard { cause: delay.to_string(), finding: finding.at(Path::of("spec.minTerminationGracePeriodSeconds")) }
        };
        too_long.map(hazard).into_iter().collect()
    })
}
