//! Too little memory for ScyllaDB to start.

use super::needs::nothing_more;
use super::shared::launch::{self, Hazard, shards};
use super::{Check, Context};
use crate::k8s::path::Path;
use crate::model::finding::{Finding, FindingKind, Severity};
use crate::operator::cluster::ScyllaCluster;
use crate::operator::release::Release;
use crate::operator::spec::RackSpec;
use crate::operator::startup::flags_in_force;
use crate::scylladb::args::Parsed;
use crate::scylladb::memory::{self, LEAST_PER_SHARD, MIB, Sizing};
use crate::scylladb::version::Version;
use crate::util::words;

pub const MEMORY_PER_SHARD: FindingKind = FindingKind {
    id: "memory-per-shard",
    severity: Severity::Error,
    meaning: "Outside developer mode, ScyllaDB exits with less than 1 GiB for each shard. There is a shard for each CPU of the limit, and at least 1.5 GiB of the memory limit is held back first.",
    advice: "Raise the memory limit or lower the CPU limit. For a test cluster, set spec.developerMode.",
};

pub const CHECK: Check = Check { defines: &[MEMORY_PER_SHARD], needs: nothing_more, run: &[starved_racks] };

fn starved_racks(context: &Context) -> Vec<Finding> {
    launch::judge(context, |cluster: &ScyllaCluster, release: Release| {
        let flags = flags_in_force(&cluster.spec, release);
        let racks = cluster.racks().iter().filter(|rack| rack.size() > 0);
        racks.filter_map(|rack| starved(cluster, rack, &flags)).collect()
    })
}

fn starved(cluster: &ScyllaCluster, rack: &RackSpec, flags: &Parsed) -> Option<Hazard> {
    let size = |flag| flags.value(flag).and_then(memory::parse_size);
    let shards = shards(&rack.resources, flags)?;
    let limit = rack.limit("memory").filter(|&limit| limit > 0)? / 1000;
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
    let finding = Finding::new(MEMORY_PER_SHARD, format!("Rack {} {fault}. ScyllaDB exits.", rack.name), remedy);
    Some(Hazard {
        cause: format!("{} {fault}", rack.name),
        finding: finding.at(Path::rack(&rack.name).keys("resources.limits.memory")),
    })
}
