//! A run's events in words.

use humantime::format_duration;
use serde::Serialize;

use crate::engine::decision::Waiting;
use crate::engine::gate::Blocker;
use crate::input::evidence;
use crate::k8s::meta::Id;
use crate::model::member::MemberLabel;
use crate::model::target::member_command;
use crate::plan::Plan;
use crate::run::diagnosis::PodFact;
use crate::run::events::{Completion, Event, PlanNote, Question, TakenStep, Wait};
use crate::run::journal::Direction;
use crate::run::pause::{ForeignChange, HoldGap, Pause, PauseReason, RacksAtRest, Unguarded};
use crate::util::words;

/// As it is in the JSON.
#[derive(Serialize)]
#[serde(tag = "event", rename_all = "lowercase")]
pub enum Worded<'a> {
    Plan {
        context: &'a str,
        server: &'a str,
        plan: &'a Plan,
    },
    Note {
        message: String,
    },
    Step(&'a TakenStep),
    Waiting {
        message: String,
    },
    Paused {
        reason: PauseReason,
        direction: Direction,
        message: String,
        /// Nothing that this run asked for can still stop a node.
        held: bool,
        #[serde(flatten)]
        unguarded: Unguarded,
        details: Vec<String>,
        resume: String,
        abort: String,
    },
    Refused {
        message: String,
    },
    Done {
        message: &'static str,
    },
    Release {
        message: String,
        /// It makes the release and the cluster agree.
        command: String,
    },
}

/// None for what only people are shown.
pub fn word<'a>(id: &Id, member: Option<&MemberLabel>, event: &'a Event) -> Option<Worded<'a>> {
    Some(match event {
        Event::Nodes(_) | Event::NodeDone(_) => return None,
        Event::Plan { server, plan } => {
            Worded::Plan { context: plan.target.context.as_deref().unwrap_or_default(), server, plan }
        }
        Event::Note(note) => Worded::Note { message: note_in_words(note) },
        Event::Step(step) => Worded::Step(step),
        Event::Waiting(wait) => Worded::Waiting { message: wait_in_words(wait) },
        Event::Paused { pause, racks, direction } => Worded::Paused {
            direction: *direction,
            reason: pause.reason(),
            message: pause_in_words(pause),
            held: racks.is_some_and(|racks| racks.gap.is_none()),
            unguarded: racks.map(|racks| racks.unguarded.clone()).unwrap_or_default(),
            details: racks.map_or_else(|| vec!["the racks could not all be held".into()], details),
            resume: member_command("apply --safe --resume", id, member),
            abort: member_command("apply --safe --abort", id, member),
        },
        Event::Refused => {
            Worded::Refused { message: "nothing was written; the findings say what would make a safe route".into() }
        }
        Event::EvidenceMissing(missing) => Worded::Refused {
            message: format!("nothing was written; evidence-missing: {}", evidence::describe(missing)),
        },
        Event::Done(completion) => Worded::Done { message: completion_in_words(*completion) },
        Event::ReleaseBehind(record) => Worded::Release {
            message: format!("the cluster and its Helm release {} differ", record.release),
            command: format!("kubectl scylla apply --safe --resume -- {}", record.command),
        },
    })
}

fn note_in_words(note: &PlanNote) -> String {
    match note {
        PlanNote::Started { by, at } => format!("This apply was started by {by} at {at}."),
        PlanNote::Reconciler(tool) => format!(
            "{tool} manages this object, and its self-heal would undo these steps. Suspend it until the same change is merged; \
            or run `kubectl scylla hold`, let {tool} write the change, and run `apply --safe NAME`."
        ),
        PlanNote::GoesBack => "This goes back to the object that it started from.".into(),
        PlanNote::UndoesForeignChange(fields) => {
            format!("Someone else has changed {fields} since; going back undoes that too.")
        }
        PlanNote::KeepsCreation => "The cluster stays as it is now: its creation is never undone.".into(),
        PlanNote::KeepsMembers { rack, members, at_start } => {
            let nodes = words::count(*members as usize, "node");
            format!("Rack {rack} keeps its {nodes}, not {at_start}: an add or a decommission is never undone.")
        }
        PlanNote::KeepsResources { rack } => format!(
            "Rack {rack} keeps its resources: a node has run with more CPU, and with tablets it may not start with less."
        ),
        PlanNote::KeepsVersion(version) => format!("ScyllaDB stays at {version}: an upgrade is never undone."),
        PlanNote::GivesUp => "This stops no further node. Pods that were restarted or moved stay as they are.".into(),
        PlanNote::SetsAside => {
            "A paused apply is set aside for this replace, and its racks stay held. Resume or abort it afterwards."
                .into()
        }
        PlanNote::KeepsReplacing { pod } => format!(
            "The claim of {pod} is deleted, and that cannot be undone. Its Service keeps the labels of the replace, so its next pod is rebuilt from the other nodes."
        ),
        PlanNote::KeepsReplacement { pod } => format!("{pod} has been replaced, and that cannot be undone."),
        PlanNote::DrainsOneCluster { hosts, later } => format!(
            "This drains one cluster. Run `kubectl scylla drain` for {} again afterwards, for the pods of {}.",
            words::list(hosts),
            words::list(later)
        ),
        PlanNote::KeepsVolumes { rack, capacity: None } => format!(
            "The claims of rack {rack} stay as large as they are, since no volume shrinks. A new node gets the old capacity."
        ),
        PlanNote::KeepsVolumes { rack, capacity: Some(capacity) } => {
            format!("Rack {rack} keeps its capacity of {capacity}, since no volume shrinks. Put that in your manifest.")
        }
        PlanNote::ReconcilerOfDeleted(tool) => format!(
            "{tool} manages this object. While that is deleted, it would put the old one back, and may prune what has no owner. \
            Suspend it until the same change is merged."
        ),
        PlanNote::Recreates(direction) => format!(
            "The apply stopped with the ScyllaCluster deleted, and its pods running. That is created again first, from the \
            journal and with the {} capacity. Then the rest is planned.",
            if *direction == Direction::Back { "old" } else { "new" }
        ),
        PlanNote::HelmHooksRunLast(hooks) => {
            format!("Helm runs after the last step, and so do the chart's earlier hooks: {}.", words::list(hooks))
        }
        PlanNote::HelmDoesNotRollBack => {
            "Helm will wait, but not roll back if it fails: that would write the old ScyllaCluster with no gate.".into()
        }
    }
}

pub fn wait_in_words(wait: &Wait) -> String {
    match wait {
        Wait::Engine(waiting) => waiting.to_string(),
        Wait::Upgrade { phase, pods_left } => {
            format!("{} ({phase}, {} to go)", Waiting::Upgrade, words::count(*pods_left as usize, "pod"))
        }
        Wait::Soak { length, next } => format!("soaking for {} before: {next}", format_duration(*length)),
        Wait::Objects(missing) => format!("evidence-missing: {}", evidence::describe(missing)),
        Wait::ScyllaDb(question, why) => {
            let what = match question {
                Question::Liveness => "which nodes are up",
                Question::Replication => "how the data is replicated",
            };
            format!("ScyllaDB has yet to say {what}: {why} (--allow evidence-missing goes on without)")
        }
        Wait::Retry(error) => error.clone(),
        Wait::ConfigStatus => "the operator has yet to publish the status".into(),
    }
}

pub fn pause_in_words(pause: &Pause) -> String {
    match pause {
        Pause::Requested { next } => format!("at your request, before: {next}"),
        Pause::ToAbort => "to abort".into(),
        Pause::Interrupted => "interrupted".into(),
        Pause::MaxSteps { next } => format!("--max-steps is reached; the next step is: {next}"),
        Pause::TimedOut { after, wait } => {
            format!("timed out after {}: {}", format_duration(*after), wait_in_words(wait))
        }
        Pause::Foreign(ForeignChange::Fields(fields)) => format!("someone else changed {fields}"),
        Pause::Foreign(ForeignChange::InheritedMetadata) => {
            "someone else changed labels or annotations that the pods inherit".into()
        }
        Pause::Foreign(ForeignChange::Recreation) => {
            "someone else created the ScyllaCluster while it was deleted; suspend whatever syncs it before you go on"
                .into()
        }
        Pause::Foreign(ForeignChange::Partition { rack, from, to }) => {
            format!("someone else changed the partition of rack {rack} from {from} to {to}")
        }
        Pause::Unplanned { next } => format!("the next step, {next}, was not in the plan; resuming shows the new one"),
        Pause::Degraded(message) => Blocker::Degraded(message.clone()).to_string(),
        Pause::Refused(finding) => format!("{}: {} {}", finding.kind, finding.message, finding.remedy),
        Pause::Outgrown { rack } => format!(
            "a node of rack {rack} has come up with more CPU, and with tablets it may not start with less; resuming keeps that rack's resources"
        ),
        Pause::Failed(error) => error.clone(),
    }
}

fn details(RacksAtRest { gap, is_held, unguarded, facts, curable }: &RacksAtRest) -> Vec<String> {
    let mut lines: Vec<_> = facts.iter().map(|(pod, fact)| format!("{pod}: {}", fact_in_words(fact))).collect();
    if let Some(pod) = curable {
        lines.push(format!("if this change is its cure, resume with --repair {}", words::shell(pod)));
    }
    lines.push(match gap {
        None if *is_held => "every rack is held".into(),
        None => "no further node will be stopped".into(),
        Some(HoldGap::UnansweredStop) => {
            "the last request to stop a node got no answer, and may still land; see `kubectl scylla status`".into()
        }
        Some(HoldGap::StepInFlight) if !is_held => "a pause does not stop what has begun".into(),
        Some(HoldGap::Upgrade) => "the upgrade cannot be paused, and the operator goes on with it".into(),
        Some(HoldGap::NoStatefulSet(racks)) => {
            format!("rack {} has no StatefulSet, and so cannot be held", words::list(racks))
        }
        Some(HoldGap::UnansweredWrite) => {
            "the last write of the ScyllaCluster got no answer, and may still land; see `kubectl scylla status`".into()
        }
        Some(HoldGap::StepInFlight) => {
            "the hold does not stop what has begun, or what someone else has asked for".into()
        }
    });
    lines.extend(warnings(unguarded));
    lines
}

fn fact_in_words(fact: &PodFact) -> String {
    match fact {
        PodFact::Waiting { container, reason } => format!("container {container} is waiting: {reason}"),
        PodFact::Exited { container, code, reason } => {
            format!("container {container} last exited with {code} ({reason})")
        }
        PodFact::Restarted { container, times } => {
            format!("container {container} has restarted {}", words::count(*times as usize, "time"))
        }
        PodFact::NotScheduled(message) => format!("not scheduled: {message}"),
        PodFact::Warning { reason, message } => format!("event {reason}: {message}"),
    }
}

/// One sentence for each thing that a hold leaves open, with no full stop.
pub fn warnings(Unguarded { in_flight, exposed }: &Unguarded) -> Vec<String> {
    let mut warnings = Vec::new();
    if !in_flight.is_empty() {
        warnings.push(format!("under way or still to come, with no gate: {}", words::list(in_flight)));
    }
    if !exposed.is_empty() {
        warnings.push(format!(
            "if someone else changes the pod template meanwhile, {} would restart with no gate",
            words::list(exposed)
        ));
    }
    warnings
}

fn completion_in_words(completion: Completion) -> &'static str {
    match completion {
        Completion::Made => "the change is made",
        Completion::TakenBack => "the change is taken back",
        Completion::Restarted => "the pods are restarted",
        Completion::Replaced => "the node is replaced",
        Completion::Drained => "its pods are off the hosts",
        Completion::GivenUp => "the rest is given up",
        Completion::HostIsFree => "no ScyllaDB pod is on this host",
        Completion::Released => "Helm has made the release's new revision",
        Completion::DryRun => "a dry run, so nothing was written",
        Completion::NothingToDo => "there is nothing to do",
        Completion::NothingToResume => "there is no unfinished apply to resume",
        Completion::NeverCreated => "the cluster had not been created yet",
    }
}
