//! `kubectl scylla drain`.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use super::Invocation;
use super::runbooks::RunbookOptions;
use crate::cli::{CliError, Exit};
use crate::client::api::Address;
use crate::client::connection::Connection;
use crate::engine::route::StepKind;
use crate::input::databases::PeerIndex;
use crate::k8s::kind::Kind;
use crate::k8s::meta::Id;
use crate::k8s::scheduling::{node_selector, reaches};
use crate::k8s::views::{Claim, Host, Pod, View, Volume};
use crate::load::members::live;
use crate::load::sources::Loaded;
use crate::load::survey;
use crate::model::node_work::{Drain, NodeTask};
use crate::operator::labels;
use crate::operator::names::claim_name;
use crate::plan::node_work::drain::{self, DrainedCluster, TiedPods};
use crate::run::custody::RunPart;
use crate::run::events::{Completion, Event, Reporter, TakenStep};
use crate::run::interruption::Interruption;
use crate::run::{permissions, prompt, retry, work_writes};
use crate::util::json::Lenient;
use crate::util::terminal::complain;
use crate::util::words;

/// Cordon hosts and take the ScyllaDB pods of every cluster off them, one node of a database at a time
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct DrainArguments {
    /// The Kubernetes Nodes
    #[arg(value_name = "HOST", required = true)]
    hosts: Vec<String>,
    /// The hosts come back with their disks, so a node that cannot move stays down until then
    #[arg(long, conflicts_with = "replace_nodes")]
    will_return: bool,
    /// The hosts go for good, so each node on a local volume is replaced, which deletes its data
    #[arg(long)]
    replace_nodes: bool,
    #[command(flatten)]
    options: RunbookOptions,
}

const EXAMPLES: &str = "Examples:
  # May this host be drained now? Exit status 0 says yes, and 3 no
  kubectl scylla drain node-7 --dry-run

  # For a reboot
  kubectl scylla drain node-7 --will-return
  kubectl drain node-7 --ignore-daemonsets

  # For good, with local disks
  kubectl scylla drain node-7 node-8 --replace-nodes";

pub async fn run(arguments: DrainArguments, connection: &Connection) -> Result<Exit, CliError> {
    let tied = match (arguments.will_return, arguments.replace_nodes) {
        (true, _) => TiedPods::AwaitHost,
        (_, true) => TiedPods::Replace,
        _ => TiedPods::Refuse,
    };
    let name = |host: &String| host.strip_prefix("node/").unwrap_or(host).to_owned();
    arguments.options.invocation(connection).await?.drain(arguments.hosts.iter().map(name).collect(), tied).await
}

impl Invocation<'_> {
    async fn drain(&mut self, names: BTreeSet<String>, tied: TiedPods) -> Result<Exit, CliError> {
        let hosts = self.hosts(&names).await?;
        let to_cordon: Vec<_> = hosts.iter().filter(|host| !Host::of(host).is_cordoned()).collect();
        // From one listing, or a pod that is scheduled between two would be found neither on a host nor waiting for one.
        let node_pods = self.node_pods().await?;
        let mut pods = pods_on(&names, &node_pods);
        // A node that a cordon keeps off a host which is to return has nothing more to do.
        let awaited = if tied == TiedPods::AwaitHost { to_cordon.clone() } else { hosts.iter().collect() };
        pods.extend(self.pods_that_wait_for(&awaited, &node_pods).await?);
        let exit = if pods.is_empty() {
            self.cordon_empty_hosts(&to_cordon).await?
        } else {
            let to_cordon = to_cordon.iter().map(|host| host.name().to_owned()).collect();
            match self.drain_clusters(&pods, &Drain { hosts: names.clone(), to_cordon, ..Drain::default() }, tied).await
            {
                // Another apply is a clear no, and no failure to tell.
                Err(CliError::Apply(error)) if self.arguments.dry_run && error.is_about_another_apply() => {
                    complain("refused", &error.to_string());
                    Exit::Refused
                }
                exit => exit?,
            }
        };
        if exit != Exit::Passed || (self.arguments.dry_run && !pods.is_empty()) {
            return Ok(exit);
        }
        // Until its cordon, a host could take the pod of a cluster that had none there.
        let left = pods_on(&names, &self.node_pods().await?);
        if !left.is_empty() {
            let left = words::list(left.iter().map(|resident| &resident.pod));
            return Err(CliError::Usage(format!("{left} came to these hosts meanwhile; run the drain again")));
        }
        self.console.set_member(None);
        names.iter().for_each(|host| self.console.report(&Id::new("", host), &Event::Done(Completion::HostIsFree)));
        Ok(exit)
    }

    async fn drain_clusters(&mut self, pods: &[Resident], drain: &Drain, tied: TiedPods) -> Result<Exit, CliError> {
        let ids = Vec::from_iter(pods.iter().map(|resident| resident.cluster.clone()).collect::<BTreeSet<_>>());
        let load = async || live::load_these(ids.clone(), &self.contexts, &self.configuration).await;
        let loaded = retry::until_answered(load, self.arguments.time_for_evidence(), &mut self.console).await?;

        let own = Some(self.contexts.own.context.clone());
        let here = loaded.iter().filter(|loaded| loaded.surroundings.context == own);
        let waiting = pods.iter().filter(|resident| !resident.is_on_the_host).map(|resident| resident.pod.clone());
        let works = drain::works(&Vec::from_iter(here.flat_map(clusters_of)), drain, &waiting.collect(), tied);
        let is_planned =
            |it: &Resident| works.get(&it.cluster).is_some_and(|work| work.task_of(&it.pod.name).is_some());
        if let Some(Resident { pod, cluster, .. }) = pods.iter().find(|resident| !is_planned(resident)) {
            return Err(CliError::Usage(format!(
                "nothing was written: {pod} has its pod or its volume there, and is on its way out or no node of the ScyllaCluster {cluster}; see `kubectl scylla status`"
            )));
        }
        let mut work = self
            .work_with(&loaded, |input, surroundings| {
                Ok(works.get(input.id()).filter(|_| surroundings.context == own).cloned())
            })
            .await?;
        let turn = |part: &RunPart| {
            let work = part.job.input.work();
            (work.tasks.iter().any(NodeTask::awaits_its_host), std::cmp::Reverse(work.drain.later.len()))
        };
        work.runs.iter_mut().for_each(|run| run.sort_by_key(|part| (!part.job.has_work(), turn(part))));
        work.runs.sort_by_key(|run| run.iter().filter(|part| part.job.has_work()).map(turn).max());
        self.carry_out(work, None, &Interruption::listen()).await
    }

    /// No cluster is concerned, so there is nothing to lock, and nothing to resume.
    async fn cordon_empty_hosts(&mut self, hosts: &[&Value]) -> Result<Exit, CliError> {
        let api = &self.contexts.own;
        let needs: Vec<_> = hosts.iter().map(|host| ("patch", Address::one(Kind::Node, "", host.name()))).collect();
        permissions::require(api, "the Kubernetes cluster", &needs).await?;
        if hosts.is_empty() || self.arguments.dry_run {
            return Ok(Exit::Passed);
        }
        let names = words::list(hosts.iter().map(|host| host.name()));
        let question = format!("No ScyllaDB pod is affected. Cordon {names} in the context {}?", api.context);
        if !self.arguments.controls.yes && !prompt::begin(&question).await {
            return Err(CliError::Usage("nothing was written".into()));
        }
        for host in hosts {
            work_writes::cordon(api, host).await?;
            let step = TakenStep { action: StepKind::Cordon, pod: None, rack: None, detail: None };
            self.console.report(&Id::new("", host.name()), &Event::Step(step));
        }
        Ok(Exit::Passed)
    }

    /// A misspelled host has no pod on it, and must not pass for one that is free.
    async fn hosts(&self, names: &BTreeSet<String>) -> Result<Vec<Value>, CliError> {
        let mut hosts = Vec::new();
        for name in names {
            let host =
                if name.is_empty() { None } else { self.contexts.own.get(&Address::one(Kind::Node, "", name)).await? };
            hosts.push(host.ok_or_else(|| {
                CliError::Usage(format!("there is no host {}; see `kubectl get nodes`", words::shell(name)))
            })?);
        }
        Ok(hosts)
    }

    /// The pods of ScyllaDB nodes, in all namespaces.
    async fn node_pods(&self) -> Result<Vec<Value>, CliError> {
        let address = Address::all(Kind::Pod, "").labelled(format!("{},{}", labels::CLUSTER, labels::RACK));
        let mut pods = self.contexts.own.read(&address).await?;
        pods.retain(|pod| Pod::of(pod).controller().is_none_or(|(kind, _)| kind == "StatefulSet"));
        Ok(pods)
    }

    /// The nodes that have their data on these hosts, and no pod there just now.
    async fn pods_that_wait_for(&self, hosts: &[&Value], pods: &[Value]) -> Result<Vec<Resident>, CliError> {
        let api = &self.contexts.own;
        let placed: BTreeSet<_> = pods.iter().filter(|pod| Pod::of(pod).host().is_some()).map(Id::of).collect();
        let claims = api.read(&Address::all(Kind::PersistentVolumeClaim, "").labelled(labels::CLUSTER)).await?;
        let clusters = survey::cluster_ids(api, "").await?;
        let unplaced = claims.iter().filter_map(|claim| {
            let pod = Id::new(&Id::of(claim).namespace, claim.name().strip_prefix(&claim_name(""))?);
            let resident = Resident { pod, cluster: cluster_of(claim), is_on_the_host: false };
            let is_of_a_node = !placed.contains(&resident.pod) && clusters.contains(&resident.cluster);
            Claim::of(claim).volume().filter(|_| is_of_a_node).map(|volume| (volume, resident))
        });
        let mut unplaced: BTreeMap<_, _> = unplaced.collect();
        if unplaced.is_empty() {
            return Ok(Vec::new());
        }
        let volumes = api.read(&Address::all(Kind::PersistentVolume, "")).await?;
        let is_here = |volume: &Volume| {
            node_selector::is_local(volume.reach()) && hosts.iter().any(|host| reaches(Host::of(host), *volume))
        };
        Ok(volumes.iter().map(Volume::of).filter(is_here).filter_map(|volume| unplaced.remove(volume.name())).collect())
    }
}

/// A ScyllaDB node that has its pod or its local volume on a host that is drained.
struct Resident {
    pod: Id,
    cluster: Id,
    is_on_the_host: bool,
}

fn pods_on(hosts: &BTreeSet<String>, pods: &[Value]) -> Vec<Resident> {
    let here = pods.iter().filter(|pod| Pod::of(pod).host().is_some_and(|host| hosts.contains(host)));
    here.map(|pod| Resident { pod: Id::of(pod), cluster: cluster_of(pod), is_on_the_host: true }).collect()
}

fn cluster_of(object: &Value) -> Id {
    Id::new(&Id::of(object).namespace, object.label(labels::CLUSTER).unwrap_or_default())
}

fn clusters_of(loaded: &Loaded) -> impl Iterator<Item = DrainedCluster<'_>> {
    let peer_index = PeerIndex::new(&loaded.inputs, &loaded.surroundings);
    loaded.inputs.iter().map(move |input| DrainedCluster {
        input,
        peers: peer_index.of(input),
        objects: &loaded.surroundings.current,
    })
}
