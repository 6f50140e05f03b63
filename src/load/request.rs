//! What `plan` is asked to compare, and so which sources are read.

use std::path::PathBuf;

use super::configuration::Configuration;
use super::current::{Current, Provenance};
use super::desired::Desired;
use super::gitops::{GitOpsRequest, Sides};
use super::helm::HelmUpgrade;
use super::members::{files, live};
use super::sources::{Absent, Loaded};
use super::{LoadError, past};
use crate::client::connection::Connection;
use crate::client::contexts::Contexts;
use crate::manifest::Source;
use crate::manifest::gitops::{Baseline, GivenChart, Tree, Unchanged};
use crate::manifest::helm::{HelmCommand, HelmVerb};

pub struct PlanRequest<'a> {
    pub desired: Desired,
    /// Files that stand in for the live cluster.
    pub current: &'a [PathBuf],
    /// The git revision at which the desired paths are the current side.
    pub current_ref: Option<&'a str>,
    pub absent: Absent,
    pub all_namespaces: bool,
    /// From `--allow-empty`.
    pub may_be_empty: bool,
    pub charts: &'a [GivenChart],
}

impl PlanRequest<'_> {
    pub async fn load(
        &self,
        connection: &Connection,
        configuration: &mut Configuration,
    ) -> Result<Vec<Loaded>, LoadError> {
        if !connection.peer_context.is_empty() && (!self.current.is_empty() || self.current_ref.is_some()) {
            let message = "--peer-context is for live clusters; in files, give the other datacenters with the rest";
            return Err(LoadError::Usage(message.into()));
        }
        if !self.desired.is_given() {
            return self.load_as_they_are(connection, configuration).await;
        }
        match self.current_ref {
            Some(reference) => {
                self.load_against(reference, connection, configuration).map_err(|error| past::blame(error, reference))
            }
            None => match self.desired.helm() {
                Some(helm) if helm.verb != HelmVerb::Template && self.current.is_empty() => {
                    self.load_upgrade(helm, connection, configuration).await
                }
                _ => self.load_change(connection, configuration).await,
            },
        }
    }

    async fn load_upgrade(
        &self,
        helm: &HelmCommand,
        connection: &Connection,
        configuration: &mut Configuration,
    ) -> Result<Vec<Loaded>, LoadError> {
        let api = connection.open().await?;
        let upgrade = HelmUpgrade::preview(helm.clone(), &api, configuration).await?;
        let request = Self { desired: upgrade.desired(), ..*self };
        let mut loaded = request.load_change(connection, configuration).await?;
        upgrade.complete(&mut loaded, &api, configuration).await?;
        Ok(loaded)
    }

    fn load_against(
        &self,
        reference: &str,
        connection: &Connection,
        configuration: &Configuration,
    ) -> Result<Vec<Loaded>, LoadError> {
        let (desired, past) = self.desired.read_with_past(reference)?;
        let places = self.desired.places();
        let trees = || Ok([Tree::of_revision(&places, reference)?, Tree::of_work_tree(&places, &[])]);
        let Sides { desired, current: mut documents, has_unchanged } =
            self.rendering(Baseline::Pruned, connection, configuration).compare(past, desired, trees)?;
        let untracked = match places.iter().find(|place| !place.is_gone()) {
            Some(&place) => past::trace_newcomers(&mut documents, &desired.clusters, place, reference)?,
            None => Default::default(),
        };
        let past = Current { documents, nodetool: Vec::new(), provenance: Provenance::Revision { untracked } };
        let loaded = files::load(desired, past, Absent::Pruned, connection, configuration)?;
        Ok(loaded.into_iter().map(|loaded| Loaded { has_unchanged, ..loaded }).collect())
    }

    async fn load_change(
        &self,
        connection: &Connection,
        configuration: &Configuration,
    ) -> Result<Vec<Loaded>, LoadError> {
        let reads_stdin = |paths: &[PathBuf]| paths.iter().any(|path| path == "-");
        let is_taken = reads_stdin(&self.desired.files) || self.desired.helm().is_some_and(HelmCommand::reads_stdin);
        if is_taken && reads_stdin(self.current) {
            return Err(LoadError::Usage("only one of -f and --current can be standard input".into()));
        }
        let desired = self.desired.read()?;
        let current = Current::load(self.current, self.desired.depth)?;
        let baseline = match self.absent {
            _ if self.current.is_empty() => Baseline::Live,
            Absent::Kept => Baseline::Files,
            Absent::Pruned => Baseline::Pruned,
        };
        let places = self.desired.places();
        let others: Vec<_> = self.current.iter().map(|path| Source::files(path, self.desired.depth)).collect();
        let trees = || Ok([Tree::of_work_tree(&others, &places), Tree::of_work_tree(&places, &others)]);
        let Sides { desired, current: documents, has_unchanged } =
            self.rendering(baseline, connection, configuration).compare(current.documents, desired, trees)?;
        let loses_a_release = documents.iter().any(|old| old.release().is_some());
        let loaded = if desired.has_nothing_to_plan() && self.absent == Absent::Kept && !loses_a_release {
            vec![Loaded::default()]
        } else if self.current.is_empty() {
            live::load(desired, self.absent, &Contexts::open(connection).await?, configuration).await?
        } else {
            files::load(desired, Current { documents, ..current }, self.absent, connection, configuration)?
        };
        Ok(loaded.into_iter().map(|loaded| Loaded { has_unchanged, ..loaded }).collect())
    }

    fn rendering<'s>(
        &'s self,
        baseline: Baseline,
        connection: &'s Connection,
        configuration: &'s Configuration,
    ) -> GitOpsRequest<'s> {
        let unchanged = match (configuration.coming_operator(), self.may_be_empty) {
            (Some(_), _) => Unchanged::Always,
            (None, false) => Unchanged::IfNothingElseIsPlanned,
            (None, true) => Unchanged::IfItsSurroundingsChange,
        };
        GitOpsRequest {
            baseline,
            unchanged,
            charts: self.charts,
            namespace: connection.namespace.as_deref(),
            configuration,
        }
    }

    /// With no manifest, the clusters are planned for what is pending, or for an upgrade of the operator.
    async fn load_as_they_are(
        &self,
        connection: &Connection,
        configuration: &Configuration,
    ) -> Result<Vec<Loaded>, LoadError> {
        let is_asked_for = self.all_namespaces || configuration.coming_operator().is_some();
        if !is_asked_for || self.absent == Absent::Pruned || self.current_ref.is_some() {
            return Err(LoadError::Usage(
                "name the desired manifests with -f, -k or --render, or give a Helm command after `--`".into(),
            ));
        }
        if !self.current.is_empty() {
            let current = Current::load(self.current, self.desired.depth)?;
            return files::load_as_they_are(current, connection, configuration);
        }
        let contexts = Contexts::open(connection).await?;
        let namespace = if self.all_namespaces { "" } else { &contexts.own.namespace };
        live::load_as_they_are(namespace, None, &contexts, configuration).await
    }
}
