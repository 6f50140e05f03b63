//! Judges what goes wrong when a node starts, for every spec that the route starts nodes with.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::checks::Context;
use crate::checks::config_not_applied::CONFIG_NOT_APPLIED;
use crate::checks::context::started_racks;
use crate::checks::cpu_reshard::CPU_RESHARD;
use crate::checks::memory_per_shard::MEMORY_PER_SHARD;
use crate::checks::node_identity::NODE_IDENTITY;
use crate::checks::pending_restart::{PENDING_RESTART, RESTART_ADVICE};
use crate::checks::rf_rack_invalid::RF_RACK_INVALID;
use crate::checks::scylla_args::{SCYLLA_ARGS_DUPLICATE, SCYLLA_ARGS_MANGLED};
use crate::checks::settings::{DATA_OFF_VOLUME, SCYLLA_OPTION_INVALID, SCYLLA_OPTION_PERMANENT, SCYLLA_OPTION_SPLITS};
use crate::checks::unready_pod::CURE_NOT_DELIVERED;
use crate::engine::route::{Outcome, StepKind};
use crate::engine::stages;
use crate::k8s::path::Path;
use crate::k8s::quantity::millis;
use crate::model::finding::{Finding, Severity};
use crate::model::nodes::{Node, RevisionSource};
use crate::operator::cluster::ScyllaCluster;
use crate::operator::pod_inputs::Input;
use crate::operator::release::{Behaviour, Release};
use crate::operator::startup::populated;
use crate::scylladb::args::Parsed;
use crate::util::json::or_empty;
use crate::util::words;

/// Something that is wrong with a spec. If its finding is an error, ScyllaDB does not start.
pub struct Hazard {
    /// Equal on both sides of a change exactly if the hazard was there before.
    pub cause: String,
    pub finding: Finding,
}

impl Hazard {
    fn is_fatal(&self) -> bool {
        self.finding.severity == Severity::Error
    }

    fn rack(&self) -> Option<&str> {
        self.finding.path.as_ref()?.rack_name()
    }

    fn strikes(&self, started: &BTreeSet<&str>) -> bool {
        self.is_fatal() && self.rack().map_or(!started.is_empty(), |rack| started.contains(rack))
    }
}

/// A spec that is neither the current nor the desired one, and that nodes start with on the way.
struct Interim<'a> {
    cluster: ScyllaCluster,
    started: BTreeSet<&'a str>,
    when: &'static str,
    remedy: &'static str,
}

pub fn judge(context: &Context, hazards: impl Fn(&ScyllaCluster, Release) -> Vec<Hazard>) -> Vec<Finding> {
    let before = context.before();
    let release = context.release();
    let former = if before.exists { hazards(&before.cluster, context.former_release()) } else { Vec::new() };
    let coming = hazards(context.desired(), release);
    let is_cured = |hazard: &&Hazard| hazard.is_fatal() && coming.iter().all(|lasting| lasting.cause != hazard.cause);
    let undelivered = |Hazard { finding, .. }: &Hazard| undelivered(context, &finding.message, finding.path.as_ref());
    let mut findings = Vec::from_iter(former.iter().filter(is_cured).find_map(undelivered));
    let former: BTreeSet<_> = former.into_iter().map(|hazard| hazard.cause).collect();
    let is_disproved =
        |hazard: &Hazard, cluster| former.contains(&hazard.cause) && is_running(context, cluster, hazard.rack());

    let interim = interim(context);
    if let Some(Interim { cluster, started, when, remedy }) = &interim {
        let on_the_way = hazards(cluster, release).into_iter().filter(|hazard| {
            hazard.strikes(started)
                && coming.iter().all(|lasting| lasting.cause != hazard.cause)
                && !is_disproved(hazard, cluster)
        });
        findings.extend(on_the_way.map(|Hazard { finding, .. }| Finding {
            message: format!("{when} {}", finding.message),
            remedy: (*remedy).into(),
            ..finding
        }));
    }
    let started = started_racks(&context.route.steps);
    for hazard in coming {
        let is_new = !former.contains(&hazard.cause);
        let (concerns_this_change, note) = if !hazard.is_fatal() {
            (is_new, "")
        } else if is_disproved(&hazard, context.desired()) {
            (false, " Yet pods that were started so are Ready.")
        } else if hazard.strikes(&started) {
            (true, "")
        } else if context.route.outcome != Outcome::Completes {
            (is_new, "")
        } else {
            (is_new, " Nothing restarts for it now, so the crash will come at each node's next restart.")
        };
        let message = hazard.finding.message + note;
        findings.push(Finding { message, ..hazard.finding }.info_unless(concerns_this_change));
    }
    findings
}

/// Pods or a status would show whether the nodes are down. With neither, the current manifest tells that they are.
pub fn undelivered(context: &Context, fault: &str, path: Option<&Path>) -> Option<Finding> {
    let cluster = &context.before().cluster;
    let rack = populated(cluster).find(|rack| path.and_then(Path::rack_name).is_none_or(|name| name == rack.name))?;
    // A StatefulSet makes no further pod until its first is Ready.
    let pod = cluster.pod_name(&rack.name, 0);
    let is_seen = context.node(&pod).pod.is_some() || !or_empty(&context.input.stored)["status"]["racks"].is_null();
    if is_seen || context.route.count(StepKind::Restart) == 0 {
        return None;
    }
    let message = format!(
        "No node can start with the current manifest: {fault} If it was applied as it is, {pod} is not Ready, and the operator never delivers this change to it."
    );
    let remedy = format!(
        "Plan against the live cluster. If the pod is down, `kubectl scylla apply --safe --repair {}` replaces it.",
        words::shell(&pod)
    );
    Some(Finding { path: path.cloned(), ..Finding::new(CURE_NOT_DELIVERED, message, remedy) })
}

pub fn advise_no_restart_into_a_crash(findings: &mut [Finding]) {
    let crashes = [
        SCYLLA_ARGS_DUPLICATE,
        SCYLLA_ARGS_MANGLED,
        MEMORY_PER_SHARD,
        CPU_RESHARD,
        NODE_IDENTITY,
        RF_RACK_INVALID,
        SCYLLA_OPTION_INVALID,
        SCYLLA_OPTION_PERMANENT,
        SCYLLA_OPTION_SPLITS,
        DATA_OFF_VOLUME,
        CONFIG_NOT_APPLIED,
    ];
    let crash = findings.iter().find(|finding| finding.severity == Severity::Error && crashes.contains(&finding.kind));
    let Some(crash) = crash.map(|finding| finding.kind) else { return };
    for finding in findings
        .iter_mut()
        .filter(|finding| finding.remedy == PENDING_RESTART.advice || finding.remedy.starts_with(RESTART_ADVICE))
    {
        finding.remedy = format!("Restart nothing until {crash} is dealt with.");
    }
}

fn interim<'a>(context: &Context<'a>) -> Option<Interim<'a>> {
    let before = context.before();
    let desired = context.desired();
    let steps = &context.route.steps;
    if !context.is_direct() {
        let upgrade = steps.iter().position(|step| step.action == StepKind::Upgrade)?;
        return Some(Interim {
            cluster: stages::settings(before, desired),
            started: started_racks(&steps[..upgrade]),
            when: "The safe route starts nodes before the upgrade, with the old version and scyllaArgs.",
            remedy: "Change spec.version and spec.scyllaArgs first, on their own, and the rest afterwards.",
        });
    }
    let mut started = started_racks(context.route.steps_of(StepKind::Add));
    started.retain(|rack| before.rack(rack).is_some());
    let fields: &[&str] = if context.release().does(Behaviour::ReadsSpecAtStart) {
        &["spec.scyllaArgs", "spec.developerMode", "spec.cpuset"]
    } else {
        &[]
    };
    let read_at_start = fields.iter().map(|field| (Path::of(field), Path::of(field).get(desired.body()).clone()));
    let members = started.iter().map(|rack| (Path::rack(rack).key("members"), desired.members_of(rack).into()));
    let cluster = (!started.is_empty()).then(|| before.cluster.with(read_at_start.chain(members)))?;
    Some(Interim {
        cluster,
        started,
        when: "The operator adds nodes first, on the old pod template.",
        remedy: "Raise members in a later change, once the rest has rolled out.",
    })
}

/// Whether a pod that we saw is up with the image, arguments and resources of this spec.
fn is_running(context: &Context, cluster: &ScyllaCluster, rack: Option<&str>) -> bool {
    let before = context.before();
    // Where the sidecar reads the spec as it starts, a pod does not show what it was started with.
    if context.former_release().does(Behaviour::ReadsSpecAtStart) {
        return false;
    }
    let templates = cluster.racks().iter().zip(before.project(cluster));
    templates.filter(|(listed, _)| rack.is_none_or(|rack| rack == listed.name)).any(|(listed, template)| {
        let is_witness = |node: &Node| {
            let inputs = [Input::Image, Input::Arguments, Input::Resources];
            node.is_up()
                && !matches!(node.revision.source, RevisionSource::Unread)
                && inputs.into_iter().all(|input| node.revision.template.get(input) == template.get(input))
        };
        let witness = before.rack(&listed.name).and_then(|rack| rack.nodes.such_that(is_witness).next());
        witness.is_some_and(|(ordinal, _)| context.node(&cluster.pod_name(&listed.name, ordinal)).pod.is_some())
    })
}

/// One for each CPU of the limit, rounded up.
pub fn shards(resources: &Value, flags: &Parsed) -> Option<u32> {
    let of_limit = || u32::try_from((millis(&resources["limits"]["cpu"])? + 999) / 1000).ok();
    flags.value("smp").and_then(|smp| smp.parse().ok()).or_else(of_limit).filter(|&shards| shards > 0)
}
