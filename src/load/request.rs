//! What `plan` is asked to compare, and so which sources are read.

use std::path::PathBuf;

use super::configuration::Configuration;
use super::current::Current;
use super::desired::Desired;
use super::helm::HelmUpgrade;
use super::sources::{self, Absent, Loaded};
use super::unplannable::Past;
use super::{LoadError, past};
use crate::client::connection::Connection;
use crate::manifest::helm::{HelmCommand, HelmVerb};

pub struct PlanRequest<'a> {
    pub desired: Desired,
    /// Files that stand in for the live cluster.
    pub current: &'a [PathBuf],
    /// The git revision at which the desired paths are the current side.
    pub current_ref: Option<&'a str>,
    pub absent: Absent,
    pub all_namespaces: bool,
}

impl PlanRequest<'_> {
    pub async fn load(&self, connection: &Connection, configuration: &mut Configuration) -> Result<Loaded, LoadError> {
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
    ) -> Result<Loaded, LoadError> {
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
    ) -> Result<Loaded, LoadError> {
        let (desired, past) = self.desired.load_with_past(reference, configuration)?;
        sources::offline(desired, past, Absent::Pruned, connection, configuration)
    }

    async fn load_change(&self, connection: &Connection, configuration: &Configuration) -> Result<Loaded, LoadError> {
        let reads_stdin = |paths: &[PathBuf]| paths.iter().any(|path| path == "-");
        let is_taken = reads_stdin(&self.desired.files) || self.desired.helm().is_some_and(HelmCommand::reads_stdin);
        if is_taken && reads_stdin(self.current) {
            return Err(LoadError::Usage("only one of -f and --current can be standard input".into()));
        }
        let desired = self.desired.load_any(configuration)?;
        let current = Current::load(self.current, self.desired.depth)?;
        let past = Past { documents: &current.documents, is_pruned: self.absent == Absent::Pruned };
        self.desired.refuse_unplannable(&desired, self.current, &past, configuration)?;
        if desired.has_nothing_to_plan() && self.absent == Absent::Kept {
            Ok(Loaded::default())
        } else if self.current.is_empty() {
            sources::live(desired, self.absent, &connection.open().await?, connection, configuration).await
        } else {
            sources::offline(desired, current, self.absent, connection, configuration)
        }
    }

    /// With no manifest, the clusters are planned for what is pending, or for an upgrade of the operator.
    async fn load_as_they_are(
        &self,
        connection: &Connection,
        configuration: &Configuration,
    ) -> Result<Loaded, LoadError> {
        let is_asked_for = self.all_namespaces || configuration.coming_operator().is_some();
        if !is_asked_for || self.absent == Absent::Pruned || self.current_ref.is_some() {
            return Err(LoadError::Usage(
                "name the desired manifests with -f, -k or --render, or give a Helm command after `--`".into(),
            ));
        }
        if !self.current.is_empty() {
            let current = Current::load(self.current, self.desired.depth)?;
            return sources::offline_as_they_are(current, connection, configuration);
        }
        let api = connection.open().await?;
        let namespace = if self.all_namespaces { "" } else { &api.namespace };
        sources::live_as_they_are(&api, namespace, None, configuration).await
    }
}
