//! `--resume` and `--abort` of a run that died with its ScyllaCluster deleted. Nothing can be planned until there is one.

use std::time::Duration;

use super::Invocation;
use crate::cli::CliError;
use crate::engine::route::StepKind;
use crate::run::events::{Completion, Event, PlanNote, Reporter, TakenStep};
use crate::run::grow::Keeper;
use crate::run::job::ResumeMode;
use crate::run::journal::{Direction, Store};
use crate::run::lock::Lock;
use crate::run::prompt;
use crate::run::unfinished::Remains;
use crate::util::clock;

const PATIENCE: Duration = Duration::from_secs(60);

impl Invocation<'_> {
    /// Returns whether the rest of the apply can be planned, as it can't after a dry run that finds no ScyllaCluster.
    pub(super) async fn recreate(&mut self, remains: &Remains, mode: ResumeMode) -> Result<bool, CliError> {
        let Remains { api, id, vacancy, .. } = remains;
        let Some(mut journal) = remains.journal.clone() else { return Ok(true) };
        let Some(recreation) = &mut journal.recreation else { return Ok(true) };
        if mode == ResumeMode::Abort {
            recreation.turn_back();
        }
        let is_deleted = remains.stored().is_none_or(|stored| !stored["metadata"]["deletionTimestamp"].is_null());
        if is_deleted {
            // With a ScyllaCluster in place, the apply turns round only once its plan is agreed to.
            if mode == ResumeMode::Abort {
                (journal.direction, journal.manifest) = (Direction::Back, None);
            }
            self.console.report(id, &Event::Note(&PlanNote::Recreates(journal.direction)));
            if self.arguments.dry_run {
                self.console.report(id, &Event::Done(Completion::DryRun));
                return Ok(false);
            }
            let question = format!("Create {id} again in the context {}?", api.context);
            if !self.arguments.controls.yes && !prompt::begin(&question).await {
                return Err(CliError::Usage(format!("{id} is left as it is")));
            }
        } else if self.arguments.dry_run {
            return Ok(true);
        }

        let lock = Lock::acquire(api, id, &self.who, vacancy, None).await?;
        let fenced = api.fenced(lock.unbroken_from_now());
        let store = Store::new(id, &format!("{} since {}", self.who, clock::now()), &journal);
        let recreated = async {
            store.claim(&fenced, &journal).await?;
            Keeper { api: &fenced, store: &store, lock: &lock, journal: &mut journal }.finish(id, PATIENCE).await
        };
        let recreated = recreated.await;
        let released = lock.release().await;
        recreated.and(released)?;
        if is_deleted {
            let step = TakenStep { action: StepKind::Recreate, ..TakenStep::write(Some("the ScyllaCluster".into())) };
            self.console.report(id, &Event::Step(step));
        }
        Ok(true)
    }
}
