//! Judges what goes wrong when a node starts, for every spec that the route starts nodes with.

use std::collections::BTreeSet;

use super::{Context, started_racks};
use crate::engine::nodes::{Evidence, Node};
use crate::engine::route::{Outcome, StepKind};
use crate::engine::stages;
use crate::finding::{Finding, FindingId, Severity};
use crate::object::Cluster;
use crate::object::path::Path;
use crate::operator::release::{Behaviour, Release};
use crate::operator::template::Input;
use crate::snapshot::inventory::Kind;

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
    cluster: Cluster,
    started: BTreeSet<&'a str>,
    when: &'static str,
    remedy: &'static str,
}

pub fn judge(context: &Context, hazards: impl Fn(&Cluster, Release) -> Vec<Hazard>) -> Vec<Finding> {
    let (before, release) = (context.before(), context.release());
    let former = if before.exists { hazards(&before.cluster, context.former_release()) } else { Vec::new() };
    let former: BTreeSet<_> = former.into_iter().map(|hazard| hazard.cause).collect();
    let coming = hazards(context.desired(), release);
    let is_disproved =
        |hazard: &Hazard, cluster| former.contains(&hazard.cause) && is_running(context, cluster, hazard.rack());

    let mut findings = Vec::new();
    let interim = interim(context);
    if let Some(Interim { cluster, started, when, remedy }) = &interim {
        let passing = hazards(cluster, release).into_iter().filter(|hazard| {
            hazard.strikes(started)
                && coming.iter().all(|lasting| lasting.cause != hazard.cause)
                && !is_disproved(hazard, cluster)
        });
        findings.extend(passing.map(|Hazard { finding, .. }| Finding {
            message: format!("{when} {}", finding.message),
            remedy: (*remedy).into(),
            ..finding
        }));
    }
    let started = started_racks(&context.route.steps);
    for hazard in coming {
        let is_new = !former.contains(&hazard.cause);
        let (concerns_this_change, note) = match () {
            () if !hazard.is_fatal() => (is_new, ""),
            () if is_disproved(&hazard, context.desired()) => (false, " Yet pods that were started so are Ready."),
            () if hazard.strikes(&started) => (true, ""),
            () if context.route.outcome != Outcome::Completes => (is_new, ""),
            () => (is_new, " Nothing restarts for it now, so the crash will come at each node's next restart."),
        };
        let message = hazard.finding.message + note;
        findings.push(Finding { message, ..hazard.finding }.info_unless(concerns_this_change));
    }
    findings
}

pub fn advise_no_restart_into_a_crash(findings: &mut [Finding]) {
    use FindingId::*;
    let crashes = [
        ScyllaArgsDuplicate,
        ScyllaArgsMangled,
        MemoryPerShard,
        CpuReshard,
        NodeIdentity,
        RfRackInvalid,
        ConfigNotApplied,
    ];
    let crash = findings.iter().find(|finding| finding.severity == Severity::Error && crashes.contains(&finding.id));
    let Some(crash) = crash.map(|finding| finding.id) else { return };
    for finding in findings.iter_mut().filter(|finding| finding.remedy == PendingRestart.advice()) {
        finding.remedy = format!("Restart nothing until {crash} is dealt with.");
    }
}

fn interim<'a>(context: &Context<'a>) -> Option<Interim<'a>> {
    let (before, desired, steps) = (context.before(), context.desired(), &context.route.steps);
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
    let read_at_start = ["spec.scyllaArgs", "spec.developerMode", "spec.cpuset"]
        .into_iter()
        .filter(|_| context.release().does(Behaviour::ReadsSpecAtStart))
        .map(|field| (Path::of(field), Path::of(field).get(desired.body()).clone()));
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
fn is_running(context: &Context, cluster: &Cluster, rack: Option<&str>) -> bool {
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
                && !matches!(node.revision.evidence, Evidence::Unread)
                && inputs.into_iter().all(|input| node.revision.template.get(input) == template.get(input))
        };
        let witness = before.rack(&listed.name).and_then(|rack| rack.nodes.such_that(is_witness).next());
        witness
            .is_some_and(|(ordinal, _)| context.existing(Kind::Pod, &cluster.pod_name(&listed.name, ordinal)).is_some())
    })
}
