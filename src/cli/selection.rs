//! `NAME | -A`, for the commands that act on live clusters as they are.

use crate::client::api::Api;
use crate::client::contexts::Contexts;
use crate::load::LoadError;
use crate::load::configuration::Configuration;
use crate::load::members::live;
use crate::load::sources::Loaded;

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
        let namespace = if self.all_namespaces { "" } else { &contexts.own.namespace };
        live::load_as_they_are(namespace, self.name.as_deref(), contexts, configuration).await
    }
}
