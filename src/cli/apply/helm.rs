//! An apply in front of a Helm command: the safe route first, and Helm last.

use super::Invocation;
use super::work::Work;
use crate::cli::{CliError, Exit};
use crate::client::api::Api;
use crate::k8s::kind::Kind;
use crate::k8s::meta::Id;
use crate::k8s::{diff, write};
use crate::load::helm::HelmUpgrade;
use crate::load::helm::record::{EarlyObjects, HelmRecord};
use crate::load::members::datacenter_of;
use crate::load::sorting::Sorted;
use crate::manifest::helm::{HelmCommand, HelmVerb};
use crate::operator::names::journal_name;
use crate::plan::removal;
use crate::run::custody::RunPart;
use crate::run::events::{Completion, Event, PlanNote, Reporter};
use crate::run::helm::{self, HelmWriter, WrittenConfigMaps};
use crate::run::interruption::Interruption;
use crate::run::job::{ApplyJob, JobOrigin, ResumeMode};
use crate::run::journal::Direction;
use crate::run::lock::{self, Vacancy};
use crate::run::unfinished::Remains;
use crate::run::{RunError, prompt};
use crate::util::json::or_empty;

impl Invocation<'_> {
    pub(super) async fn apply_with_helm(&mut self, command: HelmCommand) -> Result<Exit, CliError> {
        if command.verb == HelmVerb::Template || command.is_a_dry_run() {
            let message = "that Helm command makes no release; give the `helm upgrade` that does, and our own --dry-run to try it";
            return Err(CliError::Usage(message.into()));
        }
        let upgrade = HelmUpgrade::preview(command, &self.contexts.own, &mut self.configuration).await?;
        if !upgrade.has_the_clusters_of(&upgrade.command.preview()?) {
            let message = "nothing was written: the chart renders another ScyllaCluster each time, so Helm would change it again at the end";
            return Err(CliError::Usage(message.into()));
        }
        let Some(work) = self.work_of(&upgrade).await? else { return Ok(Exit::Refused) };
        let has_work = work.jobs().any(ApplyJob::has_work);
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
            if self.arguments.resume.is_some() && self.is_to_pick_up(&id).await? {
                let datacenter = datacenter_of(&cluster).to_owned();
                let own = Sorted { clusters: vec![cluster], others: desired.others.clone(), ..Sorted::default() };
                let run = self.pick_up(&id, ResumeMode::Redirect, Some(own)).await?;
                let is_helms = |part: &RunPart| {
                    part.api.context == self.contexts.own.context
                        && part.job.input.desired.spec.datacenter.name == datacenter
                };
                if run.as_ref().is_some_and(|run| !run.iter().any(is_helms)) {
                    let context = &self.contexts.own.context;
                    return Err(CliError::Usage(format!(
                        "Helm would write to the context {context}, but renders datacenter {datacenter}"
                    )));
                }
                resumed.extend(run);
            } else {
                fresh.push(cluster);
            }
        }
        let mut loaded = self.live(Sorted { clusters: fresh, ..desired }).await?;
        upgrade.complete(&mut loaded, &self.contexts.own, &self.configuration).await?;
        for loaded in &loaded {
            for input in &loaded.removed {
                self.show(&self.contexts.own.clone(), &removal::plan(input, &loaded.surroundings), &[]);
                self.console.report(input.id(), &Event::Refused);
            }
        }
        if loaded.iter().any(|loaded| !loaded.removed.is_empty()) {
            return Ok(None);
        }
        let mut work = match self.work_from(&loaded).await {
            Err(CliError::Apply(RunError::Unfinished { id, by, at, resume })) => {
                let resume = format!("{resume} -- {}", upgrade.shown_command());
                return Err(RunError::Unfinished { id, by, at, resume }.into());
            }
            work => work?,
        };
        work.runs.splice(..0, resumed);
        let own = &self.contexts.own;
        let is_helms = |part: &RunPart| part.api.context == own.context && !part.job.is_bystander;
        let Some(RunPart { job: first, .. }) = work.runs.iter_mut().flatten().find(|part| is_helms(part)) else {
            return Err(CliError::Usage(upgrade.desired().lacks_clusters()));
        };
        let hooks: Vec<_> =
            upgrade.preview.early_hooks.iter().map(|hook| format!("{} {}", hook.kind(), hook.name())).collect();
        first.notes.extend((!hooks.is_empty()).then_some(PlanNote::HelmHooksRunLast(hooks)));
        first.notes.extend(upgrade.command.rolls_back_on_failure().then_some(PlanNote::HelmDoesNotRollBack));
        for RunPart { job, .. } in work.runs.iter().flatten().filter(|part| is_helms(part) && part.job.has_work()) {
            helm::check(&self.contexts.own, upgrade, job).await?;
        }
        Ok(Some(work))
    }

    /// Files, a chart repository or the cluster may have changed in the hours since the plan, so Helm is asked once more.
    async fn run_helm(&mut self, planned: &HelmUpgrade, is_agreed: bool) -> Result<(), CliError> {
        let release = &planned.preview.release;
        let question = format!(
            "No node is affected. Upgrade the Helm release {release} in the context {}?",
            self.contexts.own.context
        );
        if !is_agreed && !self.arguments.controls.yes && !prompt::begin(&question).await {
            return Err(CliError::Usage(format!("the Helm release {release} is left as it is")));
        }
        let ids: Vec<_> = planned.clusters().map(|cluster| Id::of(&cluster.value)).collect();
        let api = self.contexts.own.clone();
        for id in &ids {
            self.find_record(&api, id).await?;
            // A run that was killed after its last step has left its Lease.
            lock::await_vacancy(&self.contexts.own, id).await?.clear(&self.contexts.own).await?;
        }
        let upgrade =
            HelmUpgrade::preview(planned.command.clone(), &self.contexts.own, &mut self.configuration).await?;
        self.require_harmless(&upgrade, planned).await?;

        // A script that resumes until it is done makes no further revision.
        let is_released = self.arguments.resume.is_some() && upgrade.is_released();
        if !is_released {
            self.console.make_way();
            upgrade.command.run()?;
        }
        for id in &ids {
            if self.ahead_of_helm.remove(&key(&api, id)).is_some() {
                self.helm_writer(&api, id, &Vacancy::default()).forget().await?;
            }
            let completion = if is_released { Completion::NothingToResume } else { Completion::Released };
            self.console.report(id, &Event::Done(completion));
        }
        Ok(())
    }

    async fn require_harmless(&mut self, upgrade: &HelmUpgrade, planned: &HelmUpgrade) -> Result<(), CliError> {
        let not_run = |why: String| Err(CliError::Usage(format!("Helm was not run, since {why}")));
        let mut loaded = self.live(upgrade.desired().load_any(&self.configuration)?).await?;
        upgrade.complete(&mut loaded, &self.contexts.own, &self.configuration).await?;
        if let Some(input) = loaded.iter().find_map(|loaded| loaded.removed.first()) {
            return not_run(format!("it would now delete {}", input.id()));
        }
        for (loaded, input) in loaded.iter().flat_map(|loaded| loaded.inputs.iter().map(move |input| (loaded, input))) {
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
    pub(super) async fn before_steps(
        &mut self,
        part: &RunPart,
        upgrade: Option<&HelmUpgrade>,
    ) -> Result<WrittenConfigMaps, CliError> {
        let RunPart { api, job, vacancy } = part;
        let id = job.input.id();
        if (job.journal.was_written_by_another() && upgrade.is_none()) || job.input.work().stands_alone() {
            return Ok(WrittenConfigMaps::new());
        }
        match (job.journal.direction, upgrade, self.find_record(api, id).await?) {
            (Direction::Back, _, Some(record)) => {
                Ok(self.helm_writer(api, id, vacancy).begin_abort(&job.journal, &record).await?)
            }
            (Direction::Forward, Some(upgrade), found) => {
                let begun = self
                    .helm_writer(api, id, vacancy)
                    .begin(upgrade, job, HelmWriter::record(upgrade, job, found))
                    .await;
                let stored = self.find_record(api, id).await;
                let written = begun?;
                stored.map(|_| written)
            }
            (Direction::Forward, None, Some(record))
                if job.origin == JobOrigin::New || record.objects == EarlyObjects::BeingWritten =>
            {
                Err(CliError::Usage(format!(
                    "nothing was written: {id} has an unfinished apply of a Helm command; finish that, or go back with `{}`",
                    job.input.command("apply --safe --abort")
                )))
            }
            _ => Ok(WrittenConfigMaps::new()),
        }
    }

    /// After the last step of a run that has no Helm command. What is left to do is told once more, and then forgotten.
    pub(super) async fn after_steps(&mut self, api: &Api, id: &Id, direction: Direction) -> Result<(), CliError> {
        let Some(record) = self.ahead_of_helm.get(&key(api, id)).cloned().filter(|_| !self.arguments.dry_run) else {
            return Ok(());
        };
        let vacancy = Vacancy::default();
        let writer = self.helm_writer(api, id, &vacancy);
        match direction {
            Direction::Forward => writer.forget().await?,
            Direction::Back if writer.end_abort(&record).await? => drop(self.ahead_of_helm.remove(&key(api, id))),
            Direction::Back => {}
        }
        Ok(())
    }

    /// With no journal, a record is that of a run that was killed before its first step or after its last.
    /// Returns whether it has taken one back.
    pub(super) async fn settle_record(&mut self, remains: &Remains, mode: ResumeMode) -> Result<bool, CliError> {
        let Remains { api, id, .. } = remains;
        let Some(record) = self.find_record(api, id).await? else { return Ok(false) };
        let is_untouched = or_empty(&remains.stored().map(write::user_part))["spec"] == or_empty(&record.start)["spec"];
        let goes_back = mode == ResumeMode::Abort;
        if goes_back && !is_untouched {
            return Err(CliError::Usage(format!(
                "nothing was written: {id} has the whole change, and only Helm has yet to run; to go back, give its command the old values"
            )));
        }
        self.after_steps(api, id, if goes_back { Direction::Back } else { Direction::Forward }).await?;
        Ok(goes_back)
    }

    /// However the run ends, it says of each release that is behind what brings it up.
    pub(super) fn tell_of_releases(&mut self) {
        self.console.set_member(None);
        for ((_, id), record) in &self.ahead_of_helm {
            self.console.report(id, &Event::ReleaseBehind(record));
        }
    }

    async fn find_record(&mut self, api: &Api, id: &Id) -> Result<Option<HelmRecord>, CliError> {
        let record = HelmRecord::find(api, id).await?;
        for other in record.iter().flat_map(|record| &record.other_clusters) {
            self.ahead_of_helm.extend(HelmRecord::find(api, other).await?.map(|record| (key(api, other), record)));
        }
        self.ahead_of_helm.extend(record.clone().map(|record| (key(api, id), record)));
        Ok(record)
    }

    fn helm_writer<'a>(&'a self, api: &'a Api, id: &'a Id, vacancy: &'a Vacancy) -> HelmWriter<'a> {
        HelmWriter { api, who: &self.who, id, vacancy }
    }
}

fn key(api: &Api, id: &Id) -> (String, Id) {
    (api.context.clone(), id.clone())
}
