//! `--resume` and `--abort`: from what an earlier run has left to the jobs of this one.

use std::collections::BTreeMap;

use serde_json::Value;

use super::Invocation;
use super::work::in_namespace;
use crate::cli::CliError;
use crate::engine::activity;
use crate::input::databases::PeerIndex;
use crate::k8s::inventory::Inventory;
use crate::k8s::meta::Id;
use crate::load::configuration::Remembered;
use crate::load::helm::record::HelmRecord;
use crate::load::members::datacenter_of;
use crate::load::sorting::Sorted;
use crate::load::sources::{self, Loaded};
use crate::manifest::Document;
use crate::plan::node_work::with_change;
use crate::run::custody::RunPart;
use crate::run::events::{Completion, Event, Reporter};
use crate::run::job::{ApplyJob, ResumeMode};
use crate::run::journal::{Direction, Journal};
use crate::run::unfinished::{self, Locks, Remains};
use crate::run::{RunError, driver, helm, leftovers};
use crate::scylladb::version::Version;
use crate::util::json::Lenient;

impl Invocation<'_> {
    /// None if there is nothing to pick up.
    pub(super) async fn pick_up(
        &mut self,
        id: &Id,
        mode: ResumeMode,
        desired: Option<Sorted>,
    ) -> Result<Option<Vec<RunPart>>, CliError> {
        let locks = if self.arguments.dry_run { Locks::Ignore } else { Locks::Await };
        let mut all = unfinished::find(id, &self.contexts, &mut self.configuration, locks).await?;
        if all.iter().filter_map(|remains| remains.journal.as_ref()).any(|journal| journal.recreation.is_some()) {
            for remains in &all {
                if !self.recreate(remains, mode).await? {
                    return Ok(None);
                }
            }
            all = unfinished::find(id, &self.contexts, &mut self.configuration, locks).await?;
        }
        let mut desired = desired.map(|desired| of_these(desired, &all, id)).transpose()?.unwrap_or_default();
        let is_uncreated = |remains: &&Remains| remains.journal.is_some() && remains.stored().is_none();
        if all.iter().all(|remains| remains.journal.is_none()) {
            return self.find_nothing(id, mode, &all).await.map(|()| None);
        }
        if mode == ResumeMode::Abort && all.iter().any(|remains| is_uncreated(&remains)) {
            self.clear_up(mode, &all).await?;
            self.console.report(id, &Event::Done(Completion::NeverCreated));
            return Ok(None);
        }

        let redirected: Vec<_> = desired.clusters.iter().map(|cluster| datacenter_of(cluster).to_owned()).collect();
        let is_redirected = |remains: &Remains| {
            mode == ResumeMode::Redirect
                && remains.datacenter().is_none_or(|own| redirected.iter().any(|name| name == own))
        };
        for remains in &all {
            let Some(journal) =
                remains.journal.as_ref().filter(|journal| !(journal.stands_by && is_redirected(remains)))
            else {
                continue;
            };
            if !journal.work().is_empty() {
                self.configuration.set_works_on_nodes();
            }
            let Journal { settings, seen_keyspaces, peers, .. } = journal.clone();
            self.configuration.remember(
                &remains.id,
                journal.datacenter(),
                Remembered { settings, seen_keyspaces, peers, config_maps: journal.config_maps(&remains.id) },
            );
            // A cluster that was never created has only the journal to say what it is to be.
            let manifest = journal.manifest.clone().filter(|_| remains.stored().is_none() && !is_redirected(remains));
            desired
                .clusters
                .extend(manifest.map(|value| in_namespace(Document::new(value, "the journal"), &remains.id)));
        }
        let loaded =
            if desired.clusters.is_empty() { self.live_as_it_is(id).await? } else { self.live(desired).await? };

        let coming = if mode == ResumeMode::Abort {
            BTreeMap::new()
        } else {
            coming_versions(all.iter().filter(|remains| !is_redirected(remains)))
        };
        let mut journals = all.iter().filter_map(|remains| remains.journal.as_ref());
        let takes_one_back = mode == ResumeMode::Abort
            && journals.any(|journal| !journal.stands_by && !journal.was_written_by_another());
        let mut parts = Vec::new();
        for remains in &all {
            let is_its = |loaded: &&Loaded| loaded.surroundings.context.as_ref() == Some(&remains.api.context);
            let found = loaded.iter().filter(is_its).find_map(|loaded| {
                Some((
                    loaded.inputs.iter().chain(&loaded.bystanders).find(|input| *input.id() == remains.id)?,
                    &loaded.surroundings,
                ))
            });
            let (input, surroundings) = found.ok_or_else(|| {
                CliError::Usage(format!(
                    "nothing was written: could not read {} in the context {}",
                    remains.id, remains.api.context
                ))
            })?;
            // A manifest of a datacenter that no member has goes to our own context, where it is a rename.
            let has_manifest = is_redirected(remains)
                || input.desired.spec.datacenter.name != input.before.cluster.spec.datacenter.name;
            let input = input.clone().with_coming_versions(&coming);
            // A member that has no earlier spec is left as it rests, and does not keep the others from going back.
            let rests = |journal: &Journal| {
                takes_one_back && journal.was_written_by_another() && activity::under_way(&input.before).is_none()
            };
            let job = match remains.journal.clone() {
                Some(journal) if !journal.stands_by && !rests(&journal) => {
                    let mode = if mode == ResumeMode::Redirect && !has_manifest { ResumeMode::Resume } else { mode };
                    let goes_back = mode == ResumeMode::Abort
                        || (mode == ResumeMode::Resume && journal.direction == Direction::Back);
                    let input = match goes_back && !journal.work().stands_alone() {
                        true => input.with_restored_config(restored_config(remains, &surroundings.current).await?),
                        false => input,
                    };
                    ApplyJob::pick_up(input, journal, mode, self.arguments.extras, surroundings)
                        .map_err(|error: RunError| error.at(remains.member.as_ref()))?
                }
                found => {
                    let peers = PeerIndex::new(std::slice::from_ref(&input), surroundings).of(&input);
                    let extras = if has_manifest { self.arguments.extras } else { Default::default() };
                    let work = with_change::forward(&input, surroundings, extras, &Default::default());
                    let job = ApplyJob::anew(
                        input.with_work(work, &surroundings.current),
                        &peers,
                        surroundings,
                        &self.who,
                        found,
                    );
                    if has_manifest { job } else { job.standing_by() }
                }
            };
            parts.push(RunPart { api: remains.api.clone(), job, vacancy: remains.vacancy.clone() });
        }
        driver::put_in_order(&mut parts);
        Ok(Some(parts))
    }

    /// Whether any member has a journal to go on from. If not, what a killed run has left in the members is cleared up.
    pub(super) async fn is_to_pick_up(&mut self, id: &Id) -> Result<bool, CliError> {
        let is_unfinished = |all: &[Remains]| all.iter().any(|remains| remains.journal.is_some());
        let mut all = unfinished::find(id, &self.contexts, &mut self.configuration, Locks::Ignore).await?;
        if !is_unfinished(&all) && all.len() > 1 && !self.arguments.dry_run {
            all = unfinished::find(id, &self.contexts, &mut self.configuration, Locks::Await).await?;
            if !is_unfinished(&all) {
                unfinished::clear_up(&all).await?;
            }
        }
        Ok(is_unfinished(&all))
    }

    async fn find_nothing(&mut self, id: &Id, mode: ResumeMode, all: &[Remains]) -> Result<(), CliError> {
        if self.clear_up(mode, all).await? {
            self.console.report(id, &Event::Done(Completion::TakenBack));
            return Ok(());
        }
        let namespace = sources::namespace(self.contexts.connection, &self.contexts.own.namespace);
        for remains in all {
            let none = leftovers::require_none(&remains.api, &remains.id, remains.stored().is_some(), &namespace).await;
            none.map_err(|error| error.at(remains.member.as_ref()))?;
        }
        // A run can be killed after its last write, and a script must be able to resume that one too.
        if mode != ResumeMode::Resume {
            return Err(CliError::Usage(format!(
                "{id} has no unfinished apply; `kubectl scylla status` shows what is pending"
            )));
        }
        self.console.report(id, &Event::Done(Completion::NothingToResume));
        Ok(())
    }

    /// Returns whether it has taken back what was written for a Helm command.
    async fn clear_up(&mut self, mode: ResumeMode, all: &[Remains]) -> Result<bool, CliError> {
        if !self.arguments.dry_run {
            unfinished::clear_up(all).await?;
        }
        let mut has_taken_back = false;
        for remains in all {
            has_taken_back |= self.settle_record(remains, mode).await?;
        }
        Ok(has_taken_back)
    }
}

/// The input, less the manifests of other clusters than these.
fn of_these(mut desired: Sorted, all: &[Remains], id: &Id) -> Result<Sorted, CliError> {
    let place = |cluster: Document| {
        let is_it = |id: &&Id| cluster.name() == id.name && cluster.namespace().is_none_or(|own| own == id.namespace);
        let id = std::iter::once(id).chain(all.iter().map(|remains| &remains.id)).find(is_it)?;
        Some(in_namespace(cluster, id))
    };
    desired.clusters = desired.clusters.into_iter().filter_map(place).collect();
    if desired.clusters.is_empty() {
        return Err(CliError::Usage(format!("the manifests have no ScyllaCluster {id}")));
    }
    Ok(desired)
}

/// The version that each of these is on its way to, by datacenter.
fn coming_versions<'a>(members: impl Iterator<Item = &'a Remains>) -> BTreeMap<String, Version> {
    let journals = members.filter_map(|remains| remains.journal.as_ref());
    let going_on = journals.filter(|journal| journal.direction == Direction::Forward && !journal.stands_by);
    let version = |journal: &Journal| Version::from_tag(journal.desired["spec"]["version"].text());
    going_on.filter_map(|journal| Some((journal.datacenter().to_owned(), version(journal)?))).collect()
}

/// What an abort puts back into the ConfigMaps of a Helm release.
async fn restored_config(remains: &Remains, objects: &Inventory) -> Result<BTreeMap<String, Value>, CliError> {
    let Remains { api, id, .. } = remains;
    match HelmRecord::find(api, id).await? {
        Some(record) => Ok(helm::restored_config(api, id, &record, objects).await?),
        None => Ok(BTreeMap::new()),
    }
}
