//! `kubectl scylla apply --safe`.

mod arguments;
mod carry_out;
pub mod drain;
mod grow;
mod helm;
mod node_exporter;
mod pick_up;
pub mod runbooks;
mod work;

use std::collections::BTreeMap;

use super::{CliError, Exit};
use crate::client::connection::Connection;
use crate::client::contexts::Contexts;
use crate::k8s::meta::Id;
use crate::load::configuration::Configuration;
use crate::load::helm::record::HelmRecord;
use crate::model::settings::{FailOn, RouteKind};
use crate::report::console::Console;
use crate::run::interruption::Interruption;
use crate::run::lock;
pub use arguments::ApplyArguments;

pub async fn run(arguments: ApplyArguments, connection: &Connection) -> Result<Exit, CliError> {
    if !arguments.safe {
        let message = "nothing was written: `apply` takes only the safe route, so pass --safe. For a direct write use `kubectl apply`";
        return Err(CliError::Usage(message.into()));
    }
    arguments.require_a_way_to_confirm()?;
    if arguments.name.is_some()
        && arguments.resume.is_none()
        && arguments.abort.is_none()
        && arguments.desired.has_helm()
    {
        return Err(CliError::Usage("give either NAME or a Helm command".into()));
    }
    let (connection, helm) = arguments.desired.with_helm(connection)?;
    // For an abort, the command only says where the cluster is.
    let helm = helm.filter(|_| arguments.abort.is_none());
    let mut configuration = arguments.configuration()?.with_helm(helm.as_ref());
    if arguments.extras.restart_for_config || arguments.extras.replace_nodes {
        configuration.set_works_on_nodes();
    }
    let mut invocation = Invocation::open(arguments, &connection, configuration).await?;
    let exit = match helm {
        Some(command) => invocation.apply_with_helm(command).await,
        None => invocation.apply().await,
    };
    invocation.tell_of_releases();
    exit
}

struct Invocation<'a> {
    arguments: ApplyArguments,
    contexts: Contexts<'a>,
    configuration: Configuration,
    who: String,
    console: Console,
    /// The clusters that have what their Helm release lacks, with their contexts.
    ahead_of_helm: BTreeMap<(String, Id), HelmRecord>,
}

impl<'a> Invocation<'a> {
    async fn open(
        arguments: ApplyArguments,
        connection: &'a Connection,
        configuration: Configuration,
    ) -> Result<Self, CliError> {
        // The gate of an apply is not the policy's to loosen or tighten.
        let configuration =
            configuration.with_gate(Some(RouteKind::Safe), Some(FailOn::Error)).with_unattended(arguments.controls.yes);
        let contexts = Contexts::open(connection).await?;
        let who = match &arguments.who {
            Some(who) => who.clone(),
            None => lock::whoami(&contexts.own).await,
        };
        let console = Console::new(arguments.output);
        Ok(Self { console, arguments, contexts, configuration, who, ahead_of_helm: BTreeMap::new() })
    }

    async fn apply(&mut self) -> Result<Exit, CliError> {
        let work = self.work().await?;
        self.carry_out(work, None, &Interruption::listen()).await
    }
}
