//! `NAME | -A`, for the commands that act on live clusters as they are.

use super::Error;
use super::configuration::Configuration;
use super::sources::{self, Loaded};
use crate::cluster::api::Api;

#[derive(Clone, Debug, clap::Args)]
pub struct Selection {
    /// The ScyllaCluster
    name: Option<String>,
    /// Every ScyllaCluster, in all namespaces
    #[arg(short = 'A', long, conflicts_with = "name")]
    all_namespaces: bool,
}

impl Selection {
    pub fn is_given(&self) -> bool {
        self.name.is_some() || self.all_namespaces
    }

    /// With neither, every cluster in the namespace.
    pub async fn load(&self, api: &Api, configuration: &Configuration) -> Result<Loaded, Error> {
        let namespace = if self.all_namespaces { "" } else { &api.namespace };
        sources::live_as_they_are(api, namespace, self.name.as_deref(), configuration).await
    }
}
