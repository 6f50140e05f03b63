//! From the arguments and the live clusters to the jobs of an apply, each with its plan.

use super::{ApplyArguments, Invocation};
use crate::cli::CliError;
use crate::input::databases::PeerIndex;
use crate::input::plan_input::PlanInput;
use crate::input::surroundings::Surroundings;
use crate::k8s::meta::Id;
use crate::k8s::path::Path;
use crate::load::configuration::Remembered;
use crate::load::members::{live, locate};
use crate::load::sorting::Sorted;
use crate::load::sources::{Absent, Loaded};
use crate::manifest::{self, Document};
use crate::model::node_work::NodeWork;
use crate::plan::Plan;
use crate::plan::node_work::with_change;
use crate::plan::operator_config::ConfigInput;
use crate::plan::saved::{self, SavedPlan};
use crate::run::custody::RunPart;
use crate::run::job::{ApplyJob, ResumeMode};
use crate::run::lock::{self, Vacancy};
use crate::run::{RunError, driver, retry};
use crate::util::json::or_empty;

#[derive(Default)]
pub(super) struct Work {
    /// These come first, since the clusters' pods may depend on them.
    pub(super) configs: Vec<(ConfigInput, Plan)>,
    /// Each is one cluster, or all members of one database.
    pub(super) runs: Vec<Vec<RunPart>>,
}

impl Work {
    pub(super) fn jobs(&self) -> impl Iterator<Item = &ApplyJob> {
        self.runs.iter().flatten().map(|part| &part.job).filter(|job| !job.is_bystander)
    }
}

impl From<Option<Vec<RunPart>>> for Work {
    fn from(run: Option<Vec<RunPart>>) -> Self {
        Self { runs: run.into_iter().collect(), ..Self::default() }
    }
}

impl Invocation<'_> {
    pub(super) async fn live(&mut self, desired: Sorted) -> Result<Vec<Loaded>, CliError> {
        let load = async || live::load(desired.clone(), Absent::Kept, &self.contexts, &self.configuration).await;
        retry::until_answered(load, self.arguments.time_for_evidence(), &mut self.console).await.map_err(CliError::from)
    }

    pub(super) async fn live_as_it_is(&mut self, id: &Id) -> Result<Vec<Loaded>, CliError> {
        let load =
            async || live::load_as_they_are(&id.namespace, Some(&id.name), &self.contexts, &self.configuration).await;
        retry::until_answered(load, self.arguments.time_for_evidence(), &mut self.console).await.map_err(CliError::from)
    }

    pub(super) async fn work(&mut self) -> Result<Work, CliError> {
        let ApplyArguments { name, desired, plan, resume, abort, .. } = &self.arguments;
        let desired = desired.desired(None);
        let has_files = desired.is_given();
        if let Some(flag) = resume.as_ref().or(abort.as_ref()) {
            let name = flag
                .as_ref()
                .or(name.as_ref())
                .ok_or_else(|| CliError::Usage("name the ScyllaCluster to resume or abort".into()))?;
            let id = Id::new(&self.contexts.own.namespace, name);
            let clusters = has_files
                .then(|| desired.load(self.contexts.connection.namespace.as_deref(), &self.configuration))
                .transpose()?;
            let manifests =
                clusters.map(|all| Sorted { clusters: all.clusters, others: all.others, ..Sorted::default() });
            let mode = if abort.is_some() {
                ResumeMode::Abort
            } else if has_files {
                ResumeMode::Redirect
            } else {
                ResumeMode::Resume
            };
            return Ok(self.pick_up(&id, mode, manifests).await?.into());
        }
        let loaded = match (plan, name, has_files) {
            (Some(path), _, false) => self.saved(&path.clone()).await?,
            (None, None, true) => {
                self.live(desired.load(self.contexts.connection.namespace.as_deref(), &self.configuration)?).await?
            }
            (None, Some(name), false) => {
                self.configuration.set_open_ended();
                self.live_as_it_is(&Id::new(&self.contexts.own.namespace, name)).await?
            }
            _ => {
                return Err(CliError::Usage(
                    "give exactly one of -f FILE, --plan FILE, NAME, --resume NAME and --abort NAME, or a Helm command after `--`".into(),
                ));
            }
        };
        self.work_from(&loaded).await
    }

    pub(super) async fn work_from(&self, all: &[Loaded]) -> Result<Work, CliError> {
        let (extras, nothing) = (self.arguments.extras, NodeWork::default());
        self.work_with(all, |input, surroundings| Ok(Some(with_change::forward(input, surroundings, extras, &nothing))))
            .await
    }

    /// `node_work` says what is asked of a cluster's single nodes, or None if nothing at all is asked of that cluster.
    pub(super) async fn work_with(
        &self,
        all: &[Loaded],
        node_work: impl Fn(&PlanInput, &Surroundings) -> Result<Option<NodeWork>, CliError>,
    ) -> Result<Work, CliError> {
        let mut work = Work::default();
        for loaded in all {
            let Loaded { inputs, bystanders, surroundings, .. } = loaded;
            let api = loaded.api(&self.contexts).await?;
            let peer_index = PeerIndex::new(inputs, surroundings);
            for input in inputs.iter().chain(bystanders) {
                let membership = input.membership();
                let at_its_member = |error: RunError| error.at(membership.map(|membership| &membership.own));
                if let Some(holder) = lock::holder(&api, input.id()).await.ok().flatten() {
                    return Err(at_its_member(RunError::Locked { id: input.id().clone(), holder }).into());
                }
                let asked = if inputs.is_empty() { None } else { node_work(input, surroundings)? };
                let with_work = input.clone().with_work(asked.clone().unwrap_or_default(), &surroundings.current);
                let job =
                    ApplyJob::new(with_work, &peer_index.of(input), surroundings, &self.who).map_err(at_its_member)?;
                let job = if asked.is_none() { job.standing_by() } else { job };
                let part = RunPart { api: api.clone(), job, vacancy: Vacancy::default() };
                match work.runs.last_mut() {
                    Some(run) if membership.is_some_and(|membership| membership.all[0] != membership.own) => {
                        run.push(part)
                    }
                    _ => work.runs.push(vec![part]),
                }
            }
            work.configs
                .extend(loaded.operator_configs.iter().map(|config| (config.clone(), config.plan(surroundings))));
        }
        work.runs.iter_mut().for_each(|run| driver::put_in_order(run));
        Ok(work)
    }

    async fn saved(&mut self, path: &std::path::Path) -> Result<Vec<Loaded>, CliError> {
        let file = path.display().to_string();
        let plans = saved::decode(&manifest::read_text(path)?, &file)?;
        let clusters =
            plans.iter().map(|plan| in_namespace(Document::new(plan.manifest.clone(), &file), &plan.target)).collect();
        for plan in &plans {
            let settings = plan.settings.clone();
            let seen_keyspaces = plan.seen_keyspaces.clone();
            self.configuration.remember(
                &plan.target,
                plan.datacenter(),
                Remembered { settings, seen_keyspaces, peers: Vec::new(), config_maps: Default::default() },
            );
            if !plan.members.is_empty() {
                let found = locate::find_again(&plan.members, &self.contexts, &self.configuration).await?;
                let all = locate::with_those_listed(found, &self.contexts, &self.configuration).await;
                self.configuration.record_database(all);
            }
        }
        let loaded = self.live(Sorted { clusters, ..Sorted::default() }).await?;
        for input in loaded.iter().flat_map(|loaded| &loaded.inputs) {
            let is_its = |plan: &&SavedPlan| {
                plan.target == *input.id() && plan.datacenter() == input.desired.spec.datacenter.name
            };
            let checked = plans.iter().filter(is_its).try_for_each(|plan| plan.check(or_empty(&input.stored)));
            checked.map_err(|stale| CliError::Usage(format!("{stale}; make a new plan")))?;
        }
        Ok(loaded)
    }
}

pub(super) fn in_namespace(mut document: Document, id: &Id) -> Document {
    Path::of("metadata.namespace").set(&mut document.value, id.namespace.as_str().into());
    document
}
