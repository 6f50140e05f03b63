//! A new node-exporter image: every cluster that it reaches is held, and then stepped through, one after the other.

use super::Invocation;
use super::work::Work;
use crate::cli::{CliError, Exit};
use crate::k8s::meta::Id;
use crate::model::target;
use crate::run::custody::RunPart;
use crate::run::hold::hold_for_a_write;
use crate::run::interruption::Interruption;
use crate::run::pause::Unguarded;
use crate::run::{RunError, operator_config};
use crate::util::terminal::complain;
use crate::util::{clock, words};

impl Invocation<'_> {
    /// Every plan of `work` has been shown, and has passed.
    pub(super) async fn roll_the_fleet(&mut self, work: Work, interruption: &Interruption) -> Result<Exit, CliError> {
        let parts = || work.runs.iter().flatten();
        if let Some(RunPart { job, .. }) = parts().find(|part| part.job.input.desired != part.job.input.before.cluster)
        {
            return Err(CliError::Usage(format!(
                "nothing was written: the input changes both the node-exporter image and {}; apply the ScyllaOperatorConfig on its own first",
                job.plan.target
            )));
        }
        let reached: Vec<_> = parts().filter(|part| part.job.input.node_exporter.is_some()).collect();
        let plans = work.configs.iter().map(|(_, plan)| plan).chain(reached.iter().map(|part| &part.job.plan));
        let targets: Vec<_> = plans.map(|plan| (&plan.target, true)).collect();
        let agreement = interruption.unless_interrupted(self.is_to_begin(&targets)).await;
        if !agreement.ok_or_else(|| CliError::Usage("interrupted: nothing was written".into()))?? {
            return Ok(Exit::Passed);
        }
        let mut held = Vec::new();
        let exit = self.hold_write_and_step(&work, &reached, &mut held, interruption).await;
        for id in held {
            let command = target::command("apply --safe", &id);
            complain("warning", &format!("{id} is still held; go on with `{command}`"));
        }
        exit
    }

    /// `held` has the clusters that are held and not begun, however this ends.
    async fn hold_write_and_step(
        &mut self,
        work: &Work,
        reached: &[&RunPart],
        held: &mut Vec<Id>,
        interruption: &Interruption,
    ) -> Result<Exit, CliError> {
        let signature = format!("{} since {}", self.who, clock::now());
        for RunPart { api, job, .. } in reached {
            let state = hold_for_a_write(api, &job.input, &signature).await?;
            held.push(job.input.id().clone());
            let Unguarded { in_flight, .. } = Unguarded::of(&state);
            if !in_flight.is_empty() {
                let why = format!("{} is busy with {}", job.input.id(), words::list(in_flight));
                return Err(
                    RunError::CannotHold(format!("the ScyllaOperatorConfig is not written, since {why}")).into()
                );
            }
        }
        let (own, timeout) = (self.contexts.own.clone(), self.arguments.controls.step_timeout);
        for (config, _) in &work.configs {
            let written =
                interruption.unless_interrupted(operator_config::run(&own, config, timeout, &mut self.console));
            written.await.ok_or_else(|| CliError::Usage("interrupted at the ScyllaOperatorConfig".into()))??;
        }
        self.configuration.set_open_ended();
        while let Some(id) = held.first().cloned() {
            let loaded = self.live_as_it_is(&id).await?;
            let work = self.work_from(&loaded).await?;
            let exit = Box::pin(self.carry_out(work, None, interruption)).await?;
            // A run that has paused says itself how to go on.
            if exit != Exit::Refused {
                held.remove(0);
            }
            if exit != Exit::Passed {
                return Ok(exit);
            }
        }
        Ok(Exit::Passed)
    }
}
