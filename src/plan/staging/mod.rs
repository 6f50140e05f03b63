//! A change as a sequence of plain manifests, for those who can only merge.
//!
//! Each is judged as a direct write onto the cluster that the one before it leaves behind.

mod manifests;

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::Value;

use super::Plan;
use crate::checks::client_side_apply::CLIENT_SIDE_APPLY;
use crate::engine::route::{Outcome, StepKind};
use crate::input::databases::{Peer, PeerIndex};
use crate::input::plan_input::PlanInput;
use crate::input::surroundings::Surroundings;
use crate::input::transition::Transition;
use crate::k8s::write;
use crate::manifest::{Document, ManifestError};
use crate::model::finding::Severity;
use crate::model::settings::{RouteKind, Settings};
use crate::model::state::State;
use crate::operator::admission::{self, Ground};
use crate::operator::cluster::ScyllaCluster;
use crate::util::words;
use manifests::{Purpose, Sequence};

#[derive(Clone, Debug, Default, Serialize)]
pub struct Staging {
    pub stages: Vec<Stage>,
    /// How to use the stages, and what they cannot avoid.
    pub notes: Vec<String>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Stage {
    /// A name that is unique in the run, and sorts in the order of merging.
    pub file: String,
    pub purpose: Purpose,
    pub plan: Plan,
    #[serde(skip)]
    pub manifest: Value,
}

/// Adds its stages to each plan that has changes. `plans` are those of the inputs of all `groups`, in order.
pub fn add(groups: &[(&[PlanInput], &Surroundings)], plans: &mut [Plan]) -> Result<(), ManifestError> {
    let inputs = groups.iter().flat_map(|&(inputs, surroundings)| {
        let peer_index = PeerIndex::new(inputs, surroundings);
        inputs.iter().map(move |input| (input, peer_index.of(input), surroundings))
    });
    let width = (plans.len() * 5).to_string().len().max(2);
    let mut changed: Vec<_> = inputs.zip(plans).filter(|(_, plan)| plan.has_changes()).collect();
    // Nodes that are to go keep quorum for the other datacenters of their database as well.
    changed.sort_by_key(|((input, ..), _)| input.desired.size() < input.before.cluster.size());
    let mut number = 0;
    let mut merged = BTreeMap::new();
    for ((input, peers, surroundings), plan) in changed {
        // One stage is merged at a time, so no other datacenter is rolling, and some are done.
        let by_then = |peer: Peer| {
            let key = peer.profile.as_ref().map(|profile| (profile.cluster.id.clone(), peer.datacenter.name.clone()));
            let done = key.and_then(|key| merged.get(&key)).cloned();
            Peer { rolls: false, datacenter: done.unwrap_or(peer.datacenter), ..peer }
        };
        let peers: Vec<_> = peers.into_iter().map(by_then).collect();
        let mut staging = staging(input, plan, &peers, surroundings)?;
        if let Some(done) = staging.stages.last().map(|last| last.plan.direct.end.node_counts()) {
            merged.insert((input.id().clone(), done.name.clone()), done);
        }
        for stage in &mut staging.stages {
            number += 1;
            let name = format!("{number:0width$}-{}-{}", plan.target, stage.purpose.name());
            stage.file = name.replace(|c: char| !c.is_ascii_alphanumeric(), "-") + ".yaml";
        }
        plan.staging = Some(staging);
    }
    Ok(())
}

fn staging(
    input: &PlanInput,
    whole: &Plan,
    peers: &[Peer],
    surroundings: &Surroundings,
) -> Result<Staging, ManifestError> {
    let without_stages = |why: &str| Ok(Staging { stages: Vec::new(), notes: vec![format!("No stages: {why}.")] });
    if input.rejections.iter().any(|rejection| rejection.ground != Ground::RackNotEmpty) {
        return without_stages("the manifest is rejected in whatever order it is written");
    }
    let judged = manifests::sequences(input).into_iter().map(|sequence| judge(input, sequence, peers, surroundings));
    let stages = judged.collect::<Result<Vec<_>, _>>()?.into_iter().min_by_key(|stages| harm(stages));
    match stages.filter(|stages| !stages.is_empty()) {
        Some(stages) => Ok(Staging { notes: notes(&stages, whole), stages }),
        None => without_stages("the manifest changes no field"),
    }
}

/// Stops at a stage that does not complete, since nothing can follow it.
fn judge(
    input: &PlanInput,
    sequence: Sequence,
    peers: &[Peer],
    surroundings: &Surroundings,
) -> Result<Vec<Stage>, ManifestError> {
    let mut stages = Vec::new();
    let mut state = input.before.clone();
    for (purpose, manifest) in sequence {
        let next = written_onto(input, &state, &manifest, surroundings)?;
        if state.exists && fields(&next.desired) == fields(&state.cluster) {
            continue;
        }
        let plan = crate::plan::plan(&next, peers, surroundings);
        let outcome = plan.direct.outcome;
        state = plan.direct.end.clone();
        stages.push(Stage { file: String::new(), purpose, plan, manifest });
        if outcome != Outcome::Completes {
            break;
        }
    }
    Ok(stages)
}

/// The state is carried over and not rebuilt from a manifest, so that a node which is down stays down.
fn written_onto(
    input: &PlanInput,
    state: &State,
    manifest: &Value,
    surroundings: &Surroundings,
) -> Result<PlanInput, ManifestError> {
    let file = &input.manifest.location().file;
    let settings = Settings { via: Some(input.via), route: RouteKind::Direct, ..input.settings.clone() };
    let stored = input.stored.clone().map(|stored| Document::new(stored, file));
    let manifest = Document::new(manifest.clone(), file);
    let Transition { manifest, desired, settings, .. } =
        Transition::new(input.id().clone(), manifest, stored.as_ref(), &surroundings.current, settings)?;
    let current = state.exists.then_some(&*state.cluster);
    Ok(input.with_transition(Transition {
        rejections: admission::review(current, &desired, state.operator.release),
        desired_templates: state.project(&desired),
        before: state.clone(),
        manifest,
        desired,
        settings,
        ..Transition::clone(input)
    }))
}

fn fields(cluster: &ScyllaCluster) -> ScyllaCluster {
    cluster.with([(write::last_applied_path(), Value::Null)])
}

/// Less is safer.
fn harm(stages: &[Stage]) -> [usize; 4] {
    let count = |test: fn(&Plan) -> bool| stages.iter().filter(|stage| test(&stage.plan)).count();
    [
        count(|plan| plan.direct.outcome != Outcome::Completes),
        count(|plan| plan.direct.quorum_lost),
        count(|plan| plan.findings.iter().any(|finding| finding.severity == Severity::Error)),
        restarts(stages),
    ]
}

fn restarts(stages: &[Stage]) -> usize {
    stages.iter().map(|stage| stage.plan.direct.count(StepKind::Restart)).sum()
}

fn notes(stages: &[Stage], whole: &Plan) -> Vec<String> {
    let [unfinished, outages, _, restarts] = harm(stages);
    let safe = Some(&whole.safe).filter(|safe| safe.outcome == Outcome::Completes);
    let spared = safe.map_or(0, |safe| restarts.saturating_sub(safe.count(StepKind::Restart)));
    let avoidable = [
        (unfinished > 0).then(|| "a stage that does not complete".to_owned()),
        (outages > 0 && !whole.safe.quorum_lost).then(|| "the loss of quorum".to_owned()),
        (spared > 0).then(|| format!("{spared} of {}", words::count(restarts, "restart"))),
    ];
    let avoidable = if safe.is_some() { words::list(avoidable.into_iter().flatten()) } else { String::new() };
    let mut findings = stages.iter().flat_map(|stage| &stage.plan.findings);
    let notes = [
        (
            true,
            "Merge one at a time, and let each roll out before the next. Other objects of the input go first, unless a finding says otherwise.".into(),
        ),
        (unfinished > 0, "The last stage does not complete, so the stages end short of the desired manifest.".into()),
        (
            findings.any(|finding| finding.kind == CLIENT_SIDE_APPLY),
            "Written this way, any edit restarts every pod, so each stage is a rollout. \
                Apply server-side, or pin spec.podMetadata, to end that."
                .into(),
        ),
        (outages > 0 && avoidable.is_empty(), "No order avoids the loss of quorum, and `apply --safe` cannot.".into()),
        (!avoidable.is_empty(), format!("Only `apply --safe` avoids {avoidable}.")),
    ];
    notes.into_iter().filter_map(|(applies, note)| applies.then_some(note)).collect()
}
