//! An apply in front of a Helm command: the safe route first, and Helm last.

use super::{Invocation, Work};
use crate::cli::{CliError, Exit};
use crate::client::api::Address;
use crate::k8s::kind::Kind;
use crate::k8s::meta::Id;
use crate::k8s::{diff, write};
use crate::load::helm::HelmUpgrade;
use crate::load::helm::record::{EarlyObjects, HelmRecord};
use crate::load::sorting::Sorted;
use crate::manifest::helm::{HelmCommand, HelmVerb};
use crate::model::target;
use crate::operator::names::journal_name;
use crate::plan::removal;
use crate::run::events::{Completion, Event, PlanNote, Reporter};
use crate::run::helm::{self, HelmWriter};
use crate::run::interruption::Interruption;
use crate::run::job::{ApplyJob, JobOrigin, ResumeMode};
use crate::run::journal::Direction;
use crate::run::{RunError, lock, prompt};
use crate::util::json::or_empty;

impl Invocation<'_> {
    pub(super) async fn apply_with_helm(&mut self, command: HelmCommand) -> Result<Exit, CliError> {
        if command.verb == HelmVerb::Template || command.is_a_dry_run() {
            let message = "that Helm command makes no release; give the `helm upgrade` that does, and our own --dry-run to try it";
            return Err(CliError::Usage(message.into()));
        }
        let upgrade = HelmUpgrade::preview(command, &self.api, &mut self.configuration).await?;
        if !upgrade.has_the_clusters_of(&upgrade.command.preview()?) {
            let message = "nothing was written: the chart renders another ScyllaCluster each time, so Helm would change it again at the end";
            return Err(CliError::Usage(message.into()));
        }
        let Some(work) = self.work_of(&upgrade).await? else { return Ok(Exit::Refused) };
        let has_work = work.jobs.iter().any(ApplyJob::has_work);
        self.console.resume_with(Some(upgrade.shown_command()));
        let exit = self.carry_out(work, Some(&upgrade), &Interruption::listen()).await?;
        if exit == Exit::Passed && !self.arguments.dry_run {
            self.run_helm(&upgrade, has_work).await?;
        } else if exit == Exit::Paused && self.console.resumes_with_helm() {
            // The pause has named the command.
            self.ahead_of_helm.clear();
        }
        Ok(exit)
    }

    /// None if Helm would delete a cluster.
    async fn work_of(&mut self, upgrade: &HelmUpgrade) -> Result<Option<Work>, CliError> {
        let desired = upgrade.desired().load_any(&self.configuration)?;
        let named = self.arguments.resume.clone().flatten().or(self.arguments.name.clone());
        if let Some(name) = named.filter(|name| desired.clusters.iter().all(|cluster| cluster.name() != name)) {
            return Err(CliError::Usage(format!("Helm renders no ScyllaCluster {name}")));
        }
        let mut resumed = Vec::new();
        let mut fresh = Vec::new();
        for cluster in desired.clusters {
            let id = Id::of(&cluster.value);
            let journal = Address::one(Kind::ConfigMap, &id.namespace, &journal_name(&id));
            if self.arguments.resume.is_some() && self.api.get(&journal).await?.is_some() {
                let own = Sorted { clusters: vec![cluster], others: desired.others.clone(), ..Sorted::default() };
                resumed.extend(self.pick_up(&id, ResumeMode::Redirect, Some(own)).await?);
            } else {
                fresh.push(cluster);
            }
        }
        let mut loaded = self.live(Sorted { clusters: fresh, ..desired }).await?;
        upgrade.complete(&mut loaded, &self.api, &self.configuration).await?;
        for input in &loaded.removed {
            self.show(&removal::plan(input, &loaded.surroundings), &[]);
            self.console.report(input.id(), &Event::Refused);
        }
        if !loaded.removed.is_empty() {
            return Ok(None);
        }
        let mut work = match self.work_from(&loaded).await {
            Err(CliError::Apply(RunError::Unfinished { id, by, at, resume })) => {
                let resume = format!("{resume} -- {}", upgrade.shown_command());
                return Err(RunError::Unfinished { id, by, at, resume }.into());
            }
            work => work?,
        };
        work.jobs.splice(..0, resumed);
        let Some(first) = work.jobs.first_mut() else {
            return Err(CliError::Usage(upgrade.desired().lacks_clusters()));
        };
        let hooks: Vec<_> =
            upgrade.preview.early_hooks.iter().map(|hook| format!("{} {}", hook.kind(), hook.name())).collect();
        first.notes.extend((!hooks.is_empty()).then_some(PlanNote::HelmHooksRunLast(hooks)));
        first.notes.extend(upgrade.command.rolls_back_on_failure().then_some(PlanNote::HelmDoesNotRollBack));
        for job in work.jobs.iter().filter(|job| job.has_work()) {
            helm::check(&self.api, upgrade, job).await?;
        }
        Ok(Some(work))
    }

    /// Files, a chart repository or the cluster may have changed in the hours since the plan, so Helm is asked once more.
    async fn run_helm(&mut self, planned: &HelmUpgrade, is_agreed: bool) -> Result<(), CliError> {
        let release = &planned.preview.release;
        let question =
            format!("No node is affected. Upgrade the Helm release {release} in the context {}?", self.api.context);
        if !is_agreed && !self.arguments.controls.yes && !prompt::begin(&question).await {
            return Err(CliError::Usage(format!("the Helm release {release} is left as it is")));
        }
        let ids: Vec<_> = planned.clusters().map(|cluster| Id::of(&cluster.value)).collect();
        for id in &ids {
            self.find_record(id).await?;
            // A run that was killed after its last step has left its Lease.
            lock::await_vacancy(&self.api, id).await?.clear(&self.api).await?;
        }
        let upgrade = HelmUpgrade::preview(planned.command.clone(), &self.api, &mut self.configuration).await?;
        self.require_harmless(&upgrade, planned).await?;

        // A script that resumes until it is done makes no further revision.
        let is_released = self.arguments.resume.is_some() && upgrade.is_released();
        if !is_released {
            self.console.make_way();
            upgrade.command.run()?;
        }
        for id in &ids {
            if self.ahead_of_helm.remove(id).is_some() {
                self.helm_writer(id).forget().await?;
            }
            let completion = if is_released { Completion::NothingToResume } else { Completion::Released };
            self.console.report(id, &Event::Done(completion));
        }
        Ok(())
    }

    async fn require_harmless(&mut self, upgrade: &HelmUpgrade, planned: &HelmUpgrade) -> Result<(), CliError> {
        let not_run = |why: String| Err(CliError::Usage(format!("Helm was not run, since {why}")));
        let mut loaded = self.live(upgrade.desired().load_any(&self.configuration)?).await?;
        upgrade.complete(&mut loaded, &self.api, &self.configuration).await?;
        if let Some(input) = loaded.removed.first() {
            return not_run(format!("it would now delete {}", input.id()));
        }
        for input in &loaded.inputs {
            let id = input.id();
            if loaded.surroundings.current.get(Kind::ConfigMap, &id.namespace, &journal_name(id)).is_some() {
                return not_run(format!("another apply has begun on {id}"));
            }
            if !input.before.exists {
                return not_run(format!("{id} has been deleted"));
            }
            if let Some(fields) = diff::summary(input.before.cluster.body(), input.desired.body()) {
                return not_run(format!("it would now change {fields} of {id} with no gate"));
            }
        }
        if planned.has_the_clusters_of(&upgrade.preview) {
            Ok(())
        } else {
            not_run("it now renders another ScyllaCluster".into())
        }
    }

    /// Before a cluster's first step, whether or not this run has the Helm command.
    pub(super) async fn before_steps(&mut self, job: &ApplyJob, upgrade: Option<&HelmUpgrade>) -> Result<(), CliError> {
        let id = job.input.id();
        if job.journal.was_written_by_another() && upgrade.is_none() {
            return Ok(());
        }
        match (job.journal.direction, upgrade, self.find_record(id).await?) {
            (Direction::Back, _, Some(record)) => self.helm_writer(id).begin_abort(&job.journal, &record).await?,
            (Direction::Forward, Some(upgrade), found) => {
                let begun = self.helm_writer(id).begin(upgrade, job, HelmWriter::record(upgrade, job, found)).await;
                let stored = self.find_record(id).await;
                begun?;
                stored?;
            }
            (Direction::Forward, None, Some(record))
                if job.origin == JobOrigin::New || record.objects == EarlyObjects::BeingWritten =>
            {
                return Err(CliError::Usage(format!(
                    "nothing was written: {id} has an unfinished apply of a Helm command; finish that, or go back with `{}`",
                    target::command("apply --safe --abort", id)
                )));
            }
            _ => {}
        }
        Ok(())
    }

    /// After the last step of a run that has no Helm command. What is left to do is told once more, and then forgotten.
    pub(super) async fn after_steps(&mut self, id: &Id, direction: Direction) -> Result<(), CliError> {
        let Some(record) = self.ahead_of_helm.get(id).cloned().filter(|_| !self.arguments.dry_run) else {
            return Ok(());
        };
        match direction {
            Direction::Forward => self.helm_writer(id).forget().await?,
            Direction::Back if self.helm_writer(id).end_abort(&record).await? => drop(self.ahead_of_helm.remove(id)),
            Direction::Back => {}
        }
        Ok(())
    }

    /// With no journal, a record is that of a run that was killed before its first step or after its last.
    /// Returns whether it has taken one back.
    pub(super) async fn settle_record(
        &mut self,
        id: &Id,
        stored: Option<&serde_json::Value>,
        mode: &ResumeMode,
    ) -> Result<bool, CliError> {
        let Some(record) = self.find_record(id).await? else { return Ok(false) };
        let is_untouched = or_empty(&stored.map(write::user_part))["spec"] == or_empty(&record.start)["spec"];
        let goes_back = matches!(mode, ResumeMode::Abort) && is_untouched;
        self.after_steps(id, if goes_back { Direction::Back } else { Direction::Forward }).await?;
        Ok(goes_back)
    }

    /// However the run ends, it says of each release that is behind what brings it up.
    pub(super) fn tell_of_releases(&mut self) {
        for (id, record) in &self.ahead_of_helm {
            self.console.report(id, &Event::ReleaseBehind(record));
        }
    }

    async fn find_record(&mut self, id: &Id) -> Result<Option<HelmRecord>, CliError> {
        let record = HelmRecord::find(&self.api, id).await?;
        self.ahead_of_helm.extend(record.clone().map(|record| (id.clone(), record)));
        Ok(record)
    }

    fn helm_writer<'a>(&'a self, id: &'a Id) -> HelmWriter<'a> {
        HelmWriter { api: &self.api, who: &self.who, id, vacancy: &self.vacancy }
    }
}
