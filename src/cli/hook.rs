//! `kubectl scylla hook`.

use std::ffi::OsString;

use clap::{Args, FromArgMatches};

use super::apply::{self, ApplyArguments};
use super::{CliError, Exit};
use crate::client::api::{Address, Api};
use crate::client::connection::Connection;
use crate::input::plan_input::PlanInput;
use crate::k8s::kind::Kind;
use crate::k8s::meta::Id;
use crate::load::configuration::{Configuration, Flags, PolicyChoice};
use crate::load::sources;
use crate::model::target;
use crate::report::events;
use crate::run::hooks::after::{self, AfterSync};
use crate::run::hooks::before::{self, HeldForSync};
use crate::run::hooks::{self, HookError, signature};
use crate::run::pause::Unguarded;
use crate::run::recorder::{EventReason, EventRecorder};
use crate::run::{RunError, lock};
use crate::util::terminal::{complain, print};
use crate::util::{clock, words};

/// Hold before a sync of Helm, Flux or Argo CD, and step through it afterwards
///
/// These are the commands of the hook Jobs. They ask nothing, and may be run again after any failure.
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct HookArguments {
    /// Which side of the sync this is
    side: SyncSide,
    /// The ScyllaCluster
    name: String,
    /// Before: the Job that runs `hook after`, to be suspended if an earlier sync has left it running
    #[arg(long, value_name = "NAME")]
    stop_job: Option<String>,
    /// After: flags for `apply --safe`
    #[arg(last = true, value_name = "FLAGS")]
    flags: Vec<OsString>,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum SyncSide {
    Before,
    After,
}

const EXAMPLES: &str = "Examples:
  # Around anything that writes the ScyllaCluster
  kubectl scylla hook before orders
  kubectl scylla hook after orders -- --soak 5m";

pub async fn run(arguments: HookArguments, connection: &Connection) -> Result<Exit, CliError> {
    let HookArguments { side, name, stop_job, flags } = arguments;
    let api = connection.open().await?;
    let id = Id::new(&api.namespace, &name);
    let hook = Hook { recorder: EventRecorder::new(&api, &id), api, id };
    let (ending, consequence) = match side {
        SyncSide::Before if flags.is_empty() => (hook.before(stop_job.as_deref()).await, "the sync may not go on"),
        SyncSide::After if stop_job.is_none() => (hook.after(&flags, connection).await, "the sync is not rolled out"),
        _ => return Err(CliError::Usage("--stop-job is for `hook before`, and -- FLAGS for `hook after`".into())),
    };
    let exit = ending.unwrap_or_else(|error| {
        let message = format!("{consequence}: {error}");
        complain("error", &message);
        hook.recorder.record(EventReason::SyncFailed, &message);
        if matches!(&error, CliError::Hook(error) if error.is_final()) { Exit::Refused } else { Exit::Failed }
    });
    hook.recorder.finish().await;
    Ok(exit)
}

struct Hook {
    api: Api,
    id: Id,
    recorder: EventRecorder,
}

impl Hook {
    async fn before(&self, job: Option<&str>) -> Result<Exit, CliError> {
        let held = match self.cluster().await? {
            Some(input) => before::hold_for_a_sync(&self.api, &input, job).await?,
            None => None,
        };
        let Some(HeldForSync { state, dropped }) = held else {
            self.say("there is no node yet, so nothing is held");
            return Ok(Exit::Passed);
        };
        let dropped =
            dropped.map(|fields| format!("an earlier sync's {fields} is undone, unless this one writes it again"));
        dropped.into_iter().chain(events::warnings(&Unguarded::of(&state))).for_each(|warning| self.warn(&warning));
        let command = target::command("apply --safe", &self.id);
        self.tell(EventReason::SyncHeld, &format!("held until the sync's last hook has run, or `{command}`"));
        Ok(Exit::Passed)
    }

    async fn after(&self, flags: &[OsString], connection: &Connection) -> Result<Exit, CliError> {
        // A mistake in the flags or the policy shows at the first sync, and not at the first that matters.
        let anew = apply_arguments(&[&self.id.name], flags)?;
        anew.configuration()?;
        let input = self.cluster().await?.ok_or_else(|| HookError::from(RunError::NoCluster(self.id.clone())))?;
        let arguments = match after::release_if_idle(&self.api, &input).await? {
            AfterSync::NotHeld => {
                self.say("nothing is held, so there is nothing to do");
                return Ok(Exit::Passed);
            }
            AfterSync::Released => {
                self.tell(EventReason::SyncDone, "the sync changed nothing, and the hold is over");
                return Ok(Exit::Passed);
            }
            AfterSync::HeldBy(holder) => {
                let command = target::command("apply --safe", &self.id);
                self.warn(&format!("the sync waits behind the hold of {holder}, until `{command}`"));
                return Ok(Exit::Passed);
            }
            AfterSync::Apply => anew,
            AfterSync::Resume => apply_arguments(&["--resume", &self.id.name], flags)?,
        };
        let who = signature::for_a_sync(&lock::whoami(&self.api).await);
        let exit = apply::run(arguments.run_by(who), connection).await?;
        match exit {
            Exit::Passed => {
                hooks::require_released(&self.api, &input).await?;
                self.tell(EventReason::SyncDone, "the sync is rolled out, and the hold is over");
            }
            Exit::Refused => self.recorder.record(
                EventReason::SyncFailed,
                "the sync has no safe route, and waits behind the hold; the Job's log has the findings",
            ),
            // A pause has an Event of its own.
            _ => {}
        }
        Ok(exit)
    }

    async fn cluster(&self) -> Result<Option<PlanInput>, CliError> {
        let Self { api, id, .. } = self;
        if api.get(&Address::one(Kind::ScyllaCluster, &id.namespace, &id.name)).await?.is_none() {
            return Ok(None);
        }
        let flags = Flags { policy: PolicyChoice::NoPolicy, no_probe: true, ..Flags::default() };
        let loaded = sources::live_as_they_are(api, [id.clone()].into(), &Configuration::load(flags)?).await?;
        Ok(loaded.inputs.into_iter().next())
    }

    fn say(&self, message: &str) {
        // A log that cannot be written is no reason to fail a sync.
        let _ = print(|out| writeln!(out, "{} {}", clock::now(), words::inert(&format!("{}: {message}", self.id))));
    }

    fn tell(&self, reason: EventReason, message: &str) {
        self.say(message);
        self.recorder.record(reason, message);
    }

    fn warn(&self, message: &str) {
        complain("warning", &format!("{}: {message}", self.id));
        self.recorder.record(EventReason::SyncWarning, message);
    }
}

fn apply_arguments(target: &[&str], flags: &[OsString]) -> Result<ApplyArguments, CliError> {
    let ours = ["apply", "--safe", "--yes"].iter().chain(target).map(OsString::from);
    let command = ApplyArguments::augment_args(clap::Command::new("apply")).args_override_self(true);
    let matches = command.try_get_matches_from(ours.chain(flags.iter().cloned()));
    matches.and_then(|matches| ApplyArguments::from_arg_matches(&matches)).map_err(|error| {
        let text = error.to_string();
        let cause = text.lines().next().unwrap_or_default().trim_start_matches("error: ");
        CliError::Usage(format!("in the flags for `apply --safe`: {cause}"))
    })
}
