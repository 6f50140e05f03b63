//! `kubectl scylla hold`.

use super::options::PolicyOptions;
use super::selection::ClusterSelection;
use super::{CliError, Exit};
use crate::client::api::Address;
use crate::client::connection::Connection;
use crate::client::contexts::Contexts;
use crate::k8s::kind::Kind;
use crate::load::configuration::Configuration;
use crate::model::target;
use crate::report::{events, text};
use crate::run::hold::hold;
use crate::run::journal::Journal;
use crate::run::pause::Unguarded;
use crate::run::{lock, permissions};
use crate::util::terminal::{complain, print};
use crate::util::{clock, words};

/// Keep changes from reaching pods until `apply --safe NAME` steps through them
///
/// For changes that something else writes: a GitOps tool, or an upgrade of the operator. A hold does not stop scaling.
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct HoldArguments {
    #[command(flatten)]
    selection: ClusterSelection,
    #[command(flatten)]
    policy: PolicyOptions,
}

const EXAMPLES: &str = "Examples:
  # Before a change is merged
  kubectl scylla hold orders -n scylla

  # Before the operator is upgraded
  kubectl scylla hold -A";

pub async fn run(
    HoldArguments { selection, policy }: HoldArguments,
    connection: &Connection,
) -> Result<Exit, CliError> {
    if !selection.is_given() {
        return Err(CliError::Usage("name a ScyllaCluster, or pass -A for all of them".into()));
    }
    let contexts = Contexts::open(connection).await?;
    let mut inputs = Vec::new();
    for loaded in selection.load(&contexts, &Configuration::of_contexts(policy.choice())?).await? {
        let api = loaded.api(&contexts).await?;
        for input in loaded.inputs {
            let is_unfinished = matches!(Journal::find(input.id(), &loaded.surroundings.current), Ok(Some(_)));
            inputs.push((api.clone(), input, if is_unfinished { "apply --safe --resume" } else { "apply --safe" }));
        }
    }
    if inputs.is_empty() {
        return Err(CliError::Usage(format!("there is no ScyllaCluster to hold {}", selection.place(&contexts))));
    }
    for (api, input, _) in &inputs {
        let namespace = &input.id().namespace;
        let permitted =
            permissions::require(api, namespace, &[("patch", Address::all(Kind::StatefulSet, namespace))]).await;
        permitted.map_err(|error| error.at(input.membership().map(|membership| &membership.own)))?;
    }
    let signature = format!("{} since {}", lock::whoami(&contexts.own).await, clock::now());
    let mut exit = Exit::Passed;
    for (api, input, ending) in &inputs {
        let id = target::name(input.id(), input.label().as_ref());
        // The members that answer are held all the same.
        let membership = input.membership().filter(|membership| membership.all[0] == membership.own);
        for member in membership.into_iter().flat_map(|membership| &membership.unread) {
            complain("error", &format!("not every datacenter of {} may be held: could not read {member}", input.id()));
            exit = Exit::Failed;
        }
        match hold(api, input, &signature).await {
            Ok(state) => {
                let racks = words::count(state.racks.len(), "rack");
                let warnings = events::warnings(&Unguarded::of(&state));
                warnings.iter().for_each(|warning| complain("warning", &format!("{id}: {warning}")));
                let message = if warnings.is_empty() {
                    format!("{id} is held: no change reaches the pods of its {racks} until you run")
                } else {
                    format!("{id} is held but for that, until you run")
                };
                print(|out| {
                    writeln!(
                        out,
                        "{}\n  {}",
                        text::indented(&message, 0).join("\n"),
                        words::inert(&input.command(ending))
                    )
                })?;
            }
            Err(error) => {
                complain("error", &format!("{id} is not held: {error}"));
                exit = Exit::Failed;
            }
        }
    }
    Ok(exit)
}
