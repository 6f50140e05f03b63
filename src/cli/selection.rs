//! `NAME | -A`, for the commands that act on live clusters as they are.

use crate::client::ClientError;
use crate::client::api::Api;
use crate::client::contexts::Contexts;
use crate::k8s::inventory::Failure;
use crate::k8s::meta::Id;
use crate::load::configuration::Configuration;
use crate::load::members::live;
use crate::load::sources::Loaded;
use crate::load::{LoadError, survey};
use crate::run::{RunError, lock};

#[derive(Clone, Debug, clap::Args)]
pub struct ClusterSelection {
    /// The ScyllaCluster
    name: Option<String>,
    /// Every ScyllaCluster, in all namespaces
    #[arg(short = 'A', long, conflicts_with = "name")]
    all_namespaces: bool,
}

impl ClusterSelection {
    pub fn is_given(&self) -> bool {
        self.name.is_some() || self.all_namespaces
    }

    /// Where clusters are looked for, as in `in the namespace db of the context eu`.
    pub fn place(&self, contexts: &Contexts) -> String {
        let Api { namespace, context, .. } = &contexts.own;
        match self.all_namespaces {
            true => format!("in any namespace of the context {context}"),
            false => format!("in the namespace {namespace} of the context {context} (-A looks in all)"),
        }
    }

    /// With neither, every cluster in the namespace.
    pub async fn load(&self, contexts: &Contexts<'_>, configuration: &Configuration) -> Result<Vec<Loaded>, LoadError> {
        live::load_as_they_are(self.namespace(contexts), self.name.as_deref(), contexts, configuration).await
    }

    /// Those that [`Self::load`] passes over, since an unfinished apply is all that is there of them.
    pub async fn deleted(&self, contexts: &Contexts<'_>) -> Result<Vec<Id>, ClientError> {
        if self.name.is_some() {
            return Ok(Vec::new());
        }
        let mut ids = self.ownerless_journals(contexts).await?;
        if !ids.is_empty() {
            let present = survey::cluster_ids(&contexts.own, self.namespace(contexts)).await?;
            ids.retain(|id| !present.contains(id));
        }
        Ok(ids)
    }

    /// A cluster that a running apply deletes and creates again just now, to grow its volumes.
    pub async fn being_recreated(&self, contexts: &Contexts<'_>) -> Result<Option<Id>, ClientError> {
        let ids = self.ownerless_journals(contexts).await?;
        for id in ids.into_iter().filter(|id| self.name.as_ref().is_none_or(|name| *name == id.name)) {
            match lock::holder(&contexts.own, &id).await {
                Ok(Some(_)) => return Ok(Some(id)),
                Err(RunError::Client(error)) if !is_forbidden(&error) => return Err(error),
                _ => {}
            }
        }
        Ok(None)
    }

    /// A user who may not list ConfigMaps still gets the status of the clusters that are there.
    async fn ownerless_journals(&self, contexts: &Contexts<'_>) -> Result<Vec<Id>, ClientError> {
        match survey::ownerless_journals(&contexts.own, self.namespace(contexts)).await {
            Err(error) if is_forbidden(&error) => Ok(Vec::new()),
            listed => listed,
        }
    }

    fn namespace<'a>(&self, contexts: &'a Contexts) -> &'a str {
        if self.all_namespaces { "" } else { &contexts.own.namespace }
    }
}

fn is_forbidden(error: &ClientError) -> bool {
    survey::failure(error) == Failure::Forbidden
}
