//! A change as a sequence of plain manifests, for those who can only merge.
//!
//! Each is judged as a direct write onto the cluster that the one before it leaves behind.

mod manifests;

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::Value;

use super::Plan;
use super::databases::{Directory, Peer};
use super::input::World;
use super::settings::{RouteKind, Settings};
use super::subject::{Subject, Transition};
use crate::engine::route::{Outcome, StepKind};
use crate::engine::state::State;
use crate::finding::{FindingId, Severity};
use crate::manifest::{Document, Error};
use crate::object::{Cluster, write};
use crate::operator::admission::{self, Ground};
use crate::words;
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

/// Adds its stages to each subject's plan that has changes.
pub fn add(subjects: &[Subject], world: &World, plans: &mut [Plan]) -> Result<(), Error> {
    let directory = Directory::new(subjects, world);
    let mut changed: Vec<_> = subjects.iter().zip(plans).filter(|(_, plan)| plan.has_changes()).collect();
    // Nodes that are to go keep quorum for the other datacenters of their database as well.
    changed.sort_by_key(|(subject, _)| subject.desired.size() < subject.before.cluster.size());
    let width = (subjects.len() * 5).to_string().len().max(2);
    let (mut number, mut merged) = (0, BTreeMap::new());
    for (subject, plan) in changed {
        // One stage is merged at a time, so no other datacenter is rolling, and some are done.
        let by_then = |peer: Peer| {
            let done = peer.id.as_ref().and_then(|id| merged.get(id)).cloned();
            Peer { rolls: false, datacenter: done.unwrap_or(peer.datacenter), id: peer.id }
        };
        let peers: Vec<_> = directory.of(subject).into_iter().map(by_then).collect();
        let mut staging = staging(subject, plan, &peers, world)?;
        merged.extend(staging.stages.last().map(|last| (subject.id().clone(), last.plan.direct.end.census(None))));
        for stage in &mut staging.stages {
            number += 1;
            let name = format!("{number:0width$}-{}-{}", subject.id(), stage.purpose.name());
            stage.file = name.replace(|c: char| !c.is_ascii_alphanumeric(), "-") + ".yaml";
        }
        plan.staging = Some(staging);
    }
    Ok(())
}

fn staging(subject: &Subject, whole: &Plan, peers: &[Peer], world: &World) -> Result<Staging, Error> {
    let without_stages = |why: &str| Ok(Staging { stages: Vec::new(), notes: vec![format!("No stages: {why}.")] });
    if subject.rejections.iter().any(|rejection| rejection.ground != Ground::RackNotEmpty) {
        return without_stages("the manifest is rejected in whatever order it is written");
    }
    let judged = manifests::sequences(subject).into_iter().map(|sequence| judge(subject, sequence, peers, world));
    let stages = judged.collect::<Result<Vec<_>, _>>()?.into_iter().min_by_key(|stages| harm(stages));
    match stages.filter(|stages| !stages.is_empty()) {
        Some(stages) => Ok(Staging { notes: notes(&stages, whole), stages }),
        None => without_stages("the manifest changes no field"),
    }
}

/// Stops at a stage that does not complete, since nothing can follow it.
fn judge(subject: &Subject, sequence: Sequence, peers: &[Peer], world: &World) -> Result<Vec<Stage>, Error> {
    let (mut stages, mut state) = (Vec::new(), subject.before.clone());
    for (purpose, manifest) in sequence {
        let next = written_onto(subject, &state, &manifest, world)?;
        if state.exists && fields(&next.desired) == fields(&state.cluster) {
            continue;
        }
        let plan = super::plan(&next, peers, world);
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
fn written_onto(subject: &Subject, state: &State, manifest: &Value, world: &World) -> Result<Subject, Error> {
    let file = &subject.manifest.location().file;
    let settings = Settings { via: Some(subject.via), route: RouteKind::Direct, ..subject.settings.clone() };
    let stored = subject.before.exists.then(|| Document::new(subject.stored.clone(), file));
    let manifest = Document::new(manifest.clone(), file);
    let Transition { manifest, desired, settings, .. } =
        Transition::new(subject.id().clone(), manifest, stored.as_ref(), &world.current, settings)?;
    let current = Some(&*state.cluster).filter(|_| state.exists);
    Ok(subject.with_transition(Transition {
        rejections: admission::review(current, &desired, state.operator.release),
        coming: state.project(&desired),
        before: state.clone(),
        manifest,
        desired,
        settings,
        ..Transition::clone(subject)
    }))
}

fn fields(cluster: &Cluster) -> Cluster {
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
    let avoidable = words::list(avoidable.into_iter().flatten().filter(|_| safe.is_some()));
    let mut findings = stages.iter().flat_map(|stage| &stage.plan.findings);
    let notes = [
        (
            true,
            "Merge one at a time, and let each roll out before the next. Other objects of the input go first, unless a finding says otherwise.".into(),
        ),
        (unfinished > 0, "The last stage does not complete, so the stages end short of the desired manifest.".into()),
        (
            findings.any(|finding| finding.id == FindingId::ClientSideApply),
            "Written this way, any edit restarts every pod, so each stage is a rollout. \
                Apply server-side, or pin spec.podMetadata, to end that."
                .into(),
        ),
        (outages > 0 && avoidable.is_empty(), "No order avoids the loss of quorum, and `apply --safe` cannot.".into()),
        (!avoidable.is_empty(), format!("Only `apply --safe` avoids {avoidable}.")),
    ];
    notes.into_iter().filter_map(|(applies, note)| applies.then_some(note)).collect()
}
