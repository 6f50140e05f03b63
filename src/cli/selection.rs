//! `NAME | -A`, for the commands that act on live clusters as they are.

use crate::client::api::Api;
use crate::load::LoadError;
use crate::load::configuration::Configuration;
use crate::load::sources::{self, Loaded};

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

    /// With neither, every cluster in the namespace.
    pub async fn load(&self, api: &Api, configuration: &Configuration) -> Result<Loaded, LoadError> {
        let namespace = if self.all_namespaces { "" } else { &api.namespace };
        sources::live_as_they_are(api, namespace, self.name.as_deref(), configuration).await
    }
}
