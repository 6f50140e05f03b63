//! Kubernetes Events on the ScyllaCluster, for whoever does not see a run's output.
//!
//! They are sent beside the run, and one that fails is dropped: no step waits for an Event, or depends on one.

use std::time::{Duration, SystemTime};

use futures::StreamExt;
use futures::channel::mpsc::{self, UnboundedReceiver, UnboundedSender};
use serde_json::{Value, json};
use tokio::task::JoinHandle;
use tokio::time::{Instant, timeout};

use super::events::{Completion, Event, Reporter, TakenStep, Wait};
use super::job::{ApplyJob, JobOrigin};
use super::journal::Direction;
use super::pause::Pause;
use crate::client::api::{Address, Api};
use crate::engine::route::StepKind;
use crate::k8s::kind::{API_VERSION, KIND, Kind};
use crate::k8s::meta::Id;
use crate::k8s::write::MANAGER;
use crate::model::member::MemberLabel;
use crate::model::target;
use crate::util::{clock, words};

/// How long the last Events get, once the run is over and its lock is free.
const LAST_CALL: Duration = Duration::from_secs(1);
/// A shorter wait is part of any step.
const LONG_WAIT: Duration = Duration::from_secs(60);
/// Kubernetes' own limit for the note of an Event, in bytes.
const LONGEST_MESSAGE: usize = 1024;

/// The `reason` of an Event. `docs/unattended.md` lists them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub enum EventReason {
    ApplyStarted,
    ApplyStep,
    ApplyWaiting,
    ApplyPaused,
    ApplyDone,
    SyncHeld,
    SyncWarning,
    SyncFailed,
    SyncDone,
}

impl EventReason {
    fn severity(self) -> &'static str {
        match self {
            Self::ApplyStarted | Self::ApplyStep | Self::ApplyWaiting | Self::ApplyDone => "Normal",
            Self::SyncHeld | Self::SyncDone => "Normal",
            Self::ApplyPaused | Self::SyncWarning | Self::SyncFailed => "Warning",
        }
    }
}

/// Sends the Events of one cluster, in order.
pub struct EventRecorder {
    id: Id,
    queue: UnboundedSender<Value>,
    sender: JoinHandle<()>,
}

impl EventRecorder {
    pub fn new(api: &Api, id: &Id) -> Self {
        let (queue, events) = mpsc::unbounded();
        Self { id: id.clone(), queue, sender: tokio::spawn(send_all(api.clone(), id.clone(), events)) }
    }

    pub fn record(&self, reason: EventReason, message: &str) {
        let _ = self.queue.unbounded_send(event(&self.id, reason, message));
    }

    pub async fn finish(mut self) {
        self.queue.close_channel();
        let _ = timeout(LAST_CALL, &mut self.sender).await;
    }
}

impl Drop for EventRecorder {
    fn drop(&mut self) {
        self.sender.abort();
    }
}

fn event(id: &Id, reason: EventReason, message: &str) -> Value {
    // Named as Kubernetes names its own, so that those of one second are listed in order.
    let nanoseconds = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_nanos();
    let mut message = words::inert(message);
    while message.len() > LONGEST_MESSAGE {
        message.pop();
    }
    let now = clock::now();
    json!({
        "apiVersion": Kind::Event.api_version(),
        "kind": Kind::Event.name(),
        "metadata": {"name": format!("{}.{nanoseconds:x}", id.name)},
        "involvedObject": {"apiVersion": API_VERSION, "kind": KIND, "namespace": id.namespace, "name": id.name},
        "type": reason.severity(),
        "reason": reason,
        "message": message,
        "source": {"component": MANAGER},
        "reportingComponent": MANAGER,
        "firstTimestamp": now,
        "lastTimestamp": now,
        "count": 1,
    })
}

async fn send_all(api: Api, id: Id, mut events: UnboundedReceiver<Value>) {
    // A user who may not create Events leaves no denials in the audit log either.
    let collection = Address::all(Kind::Event, &id.namespace);
    if matches!(api.may("create", &collection).await, Ok(false)) {
        return;
    }
    let mut uid = Value::Null;
    while let Some(mut event) = events.next().await {
        // `kubectl describe` finds Events by the uid, which a cluster that is being created, or created again, gets on the way.
        if let Ok(Some(cluster)) = api.get(&Address::one(Kind::ScyllaCluster, &id.namespace, &id.name)).await {
            uid = cluster["metadata"]["uid"].clone();
        }
        event["involvedObject"]["uid"] = uid.clone();
        let _ = api.create(collection.clone(), &event).await;
    }
}

/// Passes on all that a run tells, and records its progress and its pauses.
pub struct Recording<'a> {
    reporter: &'a mut dyn Reporter,
    recorder: EventRecorder,
    /// Recorded with the first progress, which a run tells once it has the lock.
    opening: Option<String>,
    editor: Editor,
}

/// Decides what is worth an Event.
struct Editor {
    progress: (usize, usize),
    /// When a step or a wait was last recorded, and the wait.
    last_news: (Instant, String),
}

impl<'a> Recording<'a> {
    pub fn new(api: &Api, who: &str, job: &ApplyJob, reporter: &'a mut dyn Reporter) -> Self {
        let verb = match (job.origin, job.journal.direction) {
            (JobOrigin::New, _) => "started",
            (JobOrigin::Journal, Direction::Forward) => "resumed",
            (JobOrigin::Journal, Direction::Back) => "aborted",
        };
        Self {
            reporter,
            recorder: EventRecorder::new(api, job.input.id()),
            opening: Some(format!("{verb} by {who}")),
            editor: Editor::since(Instant::now()),
        }
    }

    pub async fn finish(self) {
        self.recorder.finish().await;
    }
}

impl Editor {
    fn since(start: Instant) -> Self {
        Self { progress: (0, 0), last_news: (start, String::new()) }
    }

    fn news(&mut self, id: &Id, event: &Event, reporter: &dyn Reporter) -> Option<(EventReason, String)> {
        match event {
            Event::Step(step) => {
                self.last_news = (Instant::now(), String::new());
                Some((EventReason::ApplyStep, self.step(step)?))
            }
            Event::Waiting(wait) if self.last_news.0.elapsed() > LONG_WAIT => {
                let message = reporter.describe_wait(wait);
                (message != self.last_news.1).then(|| {
                    self.last_news = (Instant::now(), message.clone());
                    (EventReason::ApplyWaiting, message)
                })
            }
            Event::Paused { pause, racks, .. } => {
                let racks = match racks.filter(|racks| racks.gap.is_none()) {
                    Some(racks) if racks.is_held => "Every rack is held",
                    Some(_) => "No further node will be stopped",
                    None => "A node may still stop",
                };
                let status = target::command("status", id);
                Some((EventReason::ApplyPaused, format!("{}. {racks}; see `{status}`", reporter.describe(pause))))
            }
            Event::Done(Completion::TakenBack) => Some((EventReason::ApplyDone, "the change is taken back".into())),
            Event::Done(Completion::GivenUp) => Some((EventReason::ApplyDone, "the rest is given up".into())),
            Event::Done(_) => Some((EventReason::ApplyDone, "the change is made".into())),
            _ => None,
        }
    }

    /// None for a step that reaches no node.
    fn step(&self, TakenStep { action, pod, .. }: &TakenStep) -> Option<String> {
        let (taken, planned) = self.progress;
        match pod {
            Some(pod) if action.moves_a_node() => Some(format!("{action} {pod} ({taken} of {})", planned.max(taken))),
            Some(pod) => Some(format!("{action} {pod}")),
            None => {
                matches!(action, StepKind::Upgrade | StepKind::Grow | StepKind::Recreate).then(|| action.to_string())
            }
        }
    }
}

impl Reporter for Recording<'_> {
    fn report(&mut self, id: &Id, event: &Event) {
        self.reporter.report(id, event);
        if let Some((reason, message)) = self.editor.news(id, event, self.reporter) {
            self.recorder.record(reason, &message);
        }
    }

    fn set_member(&mut self, member: Option<MemberLabel>) {
        self.reporter.set_member(member);
    }

    fn set_progress(&mut self, taken: usize, planned: usize) {
        self.reporter.set_progress(taken, planned);
        self.editor.progress = (taken, planned);
        if let Some(opening) = self.opening.take() {
            self.recorder.record(EventReason::ApplyStarted, &opening);
        }
    }

    fn make_way(&mut self) {
        self.reporter.make_way();
    }

    fn describe(&self, pause: &Pause) -> String {
        self.reporter.describe(pause)
    }

    fn describe_wait(&self, wait: &Wait) -> String {
        self.reporter.describe_wait(wait)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::decision::Waiting;
    use crate::run::events::Question;

    /// Has the same words for every wait.
    struct Terse;

    impl Reporter for Terse {
        fn report(&mut self, _: &Id, _: &Event) {}

        fn set_member(&mut self, _: Option<MemberLabel>) {}

        fn set_progress(&mut self, _: usize, _: usize) {}

        fn make_way(&mut self) {}

        fn describe(&self, _: &Pause) -> String {
            "paused".into()
        }

        fn describe_wait(&self, _: &Wait) -> String {
            "waiting".into()
        }
    }

    #[test]
    fn a_long_wait_of_any_kind_is_recorded_once() {
        let id = Id::new("ns", "c");
        let waits = [
            Wait::Engine(Waiting::Controller),
            Wait::ScyllaDb(Question::Liveness, "no answer".into()),
            Wait::Upgrade { phase: "RolloutRun".into(), pods_left: 2 },
            Wait::Soak { length: 2 * LONG_WAIT, next: "restart".into() },
        ];
        let long_ago = Instant::now() - 2 * LONG_WAIT;
        for wait in &waits {
            let news = |editor: &mut Editor| editor.news(&id, &Event::Waiting(wait), &Terse);
            assert_eq!(news(&mut Editor::since(Instant::now())), None);
            let mut editor = Editor::since(long_ago);
            assert_eq!(news(&mut editor), Some((EventReason::ApplyWaiting, "waiting".into())));
            editor.last_news.0 = long_ago;
            assert_eq!(news(&mut editor), None);
        }
    }
}
