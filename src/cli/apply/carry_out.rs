//! Shows the plans, checks the permissions, asks, and hands each run to the driver.

use super::Invocation;
use super::work::Work;
use crate::cli::{CliError, Exit};
use crate::client::api::{Address, Api};
use crate::engine::route::Outcome;
use crate::k8s::kind::Kind;
use crate::k8s::{diff, write};
use crate::load::helm::HelmUpgrade;
use crate::model::target::Target;
use crate::plan::Plan;
use crate::run::custody::RunPart;
use crate::run::driver::{self, Ending, Runner};
use crate::run::events::{Completion, Event, PlanNote, Reporter};
use crate::run::interruption::Interruption;
use crate::run::job::ResumeMode;
use crate::run::journal::Direction;
use crate::run::pause::Pause;
use crate::run::{operator_config, permissions, prompt};
use crate::util::json::or_empty;
use crate::util::words;

impl Invocation<'_> {
    /// Every plan must pass before the first is begun. Then they run one after the other.
    pub(super) async fn carry_out(
        &mut self,
        mut work: Work,
        upgrade: Option<&HelmUpgrade>,
        interruption: &Interruption,
    ) -> Result<Exit, CliError> {
        let are_all_accepted =
            work.configs.iter().all(|(_, plan)| is_accepted(plan)) && work.jobs().all(|job| is_accepted(&job.plan));
        let objection =
            work.jobs().filter(|job| !is_accepted(&job.plan)).find_map(|job| job.plan.findings.first()).cloned();
        // Only an apply that is picked up can have left a step, and that comes alone.
        if let [run] = &work.runs[..]
            && !self.arguments.dry_run
            && let Some(finding) = objection
            && let Some(index) = run.iter().position(|part| part.job.has_a_step_to_take_back())
        {
            let pause = Pause::Refused(Box::new(finding));
            run.iter()
                .filter(|part| !part.job.is_bystander)
                .for_each(|RunPart { api, job, .. }| self.show(api, &job.plan, &job.notes));
            let runner = Runner { who: &self.who, controls: &self.arguments.controls, interruption };
            driver::only_pause(runner, work.runs.remove(0), index, pause, &mut self.console).await?;
            return Ok(Exit::Paused);
        }
        let Work { configs, runs } = work;
        let own = self.contexts.own.clone();
        let parts = || runs.iter().flatten();
        let jobs = parts()
            .filter(|part| !part.job.is_bystander)
            .map(|RunPart { api, job, .. }| (api, &job.plan, &job.notes[..]));
        for (api, plan, notes) in configs.iter().map(|(_, plan)| (&own, plan, &[][..])).chain(jobs) {
            self.show(api, plan, notes);
            if !is_accepted(plan) {
                self.tell(&plan.target, &Event::Refused);
            }
        }
        if !are_all_accepted {
            return Ok(Exit::Refused);
        }
        for (config, _) in configs.iter().filter(|(_, plan)| plan.has_changes()) {
            operator_config::check_permissions(&own, config).await?;
        }
        for part in runs.iter().filter(|run| has_work(run)).flatten() {
            permissions::check(&part.api, &part.job).await.map_err(|error| error.at(part.member()))?;
        }
        if let Some(RunPart { job, .. }) = parts().find(|part| !part.job.missing.is_empty()) {
            self.tell(&job.plan.target, &Event::EvidenceMissing(&job.missing));
            return Ok(Exit::Refused);
        }
        if parts().any(|part| part.job.input.node_exporter.is_some()) {
            return self.roll_the_fleet(Work { configs, runs }, interruption).await;
        }
        for (config, plan) in &configs {
            let id = &plan.target.id;
            let run = async {
                if self.is_to_begin(&[(&plan.target, plan.has_changes())]).await? {
                    let timeout = self.arguments.controls.step_timeout;
                    self.console.set_member(None);
                    operator_config::run(&own, config, timeout, &mut self.console).await?;
                }
                Ok::<_, CliError>(())
            };
            let ended = interruption.unless_interrupted(run).await;
            ended.ok_or_else(|| CliError::Usage(format!("interrupted at the ScyllaOperatorConfig {id}")))??;
        }
        for run in runs {
            if let Some(exit) = self.run(run, upgrade, interruption).await? {
                return Ok(exit);
            }
        }
        Ok(Exit::Passed)
    }

    /// None if the next one is to follow.
    async fn run(
        &mut self,
        mut parts: Vec<RunPart>,
        upgrade: Option<&HelmUpgrade>,
        interruption: &Interruption,
    ) -> Result<Option<Exit>, CliError> {
        let is_own = |part: &&RunPart| part.api.context == self.contexts.own.context;
        let id = parts.iter().find(is_own).unwrap_or(&parts[0]).job.input.id().clone();
        let planned = parts.iter().map(|part| &part.job).filter(|job| !job.is_bystander);
        let targets: Vec<_> = planned.map(|job| (&job.plan.target, job.has_work())).collect();
        let agreement = interruption.unless_interrupted(self.is_to_begin(&targets)).await;
        if !agreement.ok_or_else(|| CliError::Usage(format!("interrupted: {id} is left as it is")))?? {
            return Ok(None);
        }
        for part in &parts {
            prepare(part).await?;
        }
        let mut changed = Vec::new();
        for part in parts.iter_mut().filter(|part| part.job.has_work()) {
            // A Helm command is for our own context.
            let upgrade = upgrade.filter(|_| part.api.context == self.contexts.own.context);
            let written = self.before_steps(part, upgrade).await?;
            part.job.judged_settings.accept(&written);
            let direction = part.job.journal.direction;
            if upgrade.is_none() || direction == Direction::Back {
                changed.push((part.api.clone(), part.job.input.id().clone(), direction));
            }
        }
        let runner = Runner { who: &self.who, controls: &self.arguments.controls, interruption };
        match driver::run(runner, parts, &mut self.console).await? {
            Ending::Done => {
                for (api, id, direction) in changed {
                    self.after_steps(&api, &id, direction).await?;
                }
                Ok(None)
            }
            Ending::Paused => Ok(Some(Exit::Paused)),
            Ending::Abort => {
                self.console.resume_with(None);
                let back = self.pick_up(&id, ResumeMode::Abort, None).await?.into();
                let exit = Box::pin(self.carry_out(back, None, interruption)).await?;
                // The change that was asked for is not made, and a script that goes on must not take it to be.
                Ok(Some(if exit == Exit::Passed { Exit::Failed } else { exit }))
            }
        }
    }

    fn tell(&mut self, target: &Target, event: &Event) {
        self.console.set_member(target.member.clone());
        self.console.report(&target.id, event);
    }

    pub(super) fn show(&mut self, api: &Api, plan: &Plan, notes: &[PlanNote]) {
        self.tell(&plan.target, &Event::Plan { server: &api.server, plan });
        notes.iter().for_each(|note| self.tell(&plan.target, &Event::Note(note)));
    }

    /// `targets` are those of one run, each with whether it has work.
    pub(super) async fn is_to_begin(&mut self, targets: &[(&Target, bool)]) -> Result<bool, CliError> {
        let mut to_change = Vec::new();
        for &(target, has_work) in targets {
            match (has_work, self.arguments.dry_run) {
                (false, _) => self.tell(target, &Event::Done(Completion::NothingToDo)),
                (true, true) => self.tell(target, &Event::Done(Completion::DryRun)),
                (true, false) => to_change.push(target),
            }
        }
        let with_context = |target: &&Target| {
            format!("{target} in the context {}", target.context.as_ref().unwrap_or(&self.contexts.own.context))
        };
        let question = format!("Change {}?", words::list(to_change.iter().map(with_context)));
        match to_change.first() {
            None => Ok(false),
            Some(_) if self.arguments.controls.yes || prompt::begin(&question).await => Ok(true),
            Some(first) => Err(CliError::Usage(format!("{} is left as it is", first.id))),
        }
    }
}

fn has_work(run: &[RunPart]) -> bool {
    run.iter().any(|part| part.job.has_work())
}

/// Time has passed over the question: the object must still be the one that was planned on.
async fn prepare(RunPart { api, job, .. }: &RunPart) -> Result<(), CliError> {
    let id = job.input.id();
    let now = api.get(&Address::one(Kind::ScyllaCluster, &id.namespace, &id.name)).await?.unwrap_or_default();
    if let Some(fields) = diff::summary(&write::user_part(or_empty(&job.input.stored)), &write::user_part(&now)) {
        let target = &job.plan.target;
        return Err(CliError::Usage(format!(
            "nothing was written: {fields} of {target} changed while it was being planned"
        )));
    }
    if let Some(journal) = &job.dead_journal {
        api.delete_unchanged(Kind::ConfigMap, journal).await?;
    }
    Ok(())
}

fn is_accepted(plan: &Plan) -> bool {
    plan.passes && plan.safe.outcome == Outcome::Completes
}
