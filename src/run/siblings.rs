//! Fresh readings of the other members of a database, each through its own context.

use std::sync::Arc;

use futures::future::try_join_all;

use super::RunError;
use super::custody::{Custody, RunPart};
use super::gate_probe::STEP_WITNESSES;
use super::reading::{Reading, SiblingReading};
use crate::client::ClientError;
use crate::client::probe::{Probe, ProbeError};
use crate::client::watch::{Changes, Stale};
use crate::engine::activity;
use crate::k8s::inventory::Inventory;
use crate::load::survey;
use crate::model::overrides::Override;
use crate::model::settings::Settings;
use crate::model::state::State;
use crate::observe::gossip_view::{self, GossipView, HostIds};
use crate::operator::Operator;
use crate::operator::cluster::ScyllaCluster;
use crate::scylladb::replicas::Datacenter;

pub struct Siblings<'a> {
    custody: &'a Custody,
    members: Vec<Sibling>,
}

struct Sibling {
    /// Its place in the run.
    index: usize,
    uid: Option<String>,
    desired: Arc<ScyllaCluster>,
    operator: Operator,
    /// What was read, from one turn to the next.
    objects: Inventory,
}

impl<'a> Siblings<'a> {
    /// All parts but that at `own`.
    pub fn new(custody: &'a Custody, parts: &[RunPart], own: usize) -> Self {
        let sibling = |(index, RunPart { job, .. }): (usize, &RunPart)| Sibling {
            index,
            uid: job.journal.uid.clone(),
            desired: job.input.after_safe.clone(),
            operator: job.input.before.operator.clone(),
            objects: Inventory::default(),
        };
        Self { custody, members: parts.iter().enumerate().filter(|(index, _)| *index != own).map(sibling).collect() }
    }

    pub fn watch(&self, changes: &mut Changes) {
        for sibling in &self.members {
            changes.watch(self.custody.api(sibling.index), survey::workloads(&sibling.desired.id.namespace));
        }
    }

    /// All of them, or an error that names one. After an error, everything must be read again.
    pub async fn refresh(&mut self, stale: &Stale) -> Result<Vec<SiblingReading>, RunError> {
        let custody = self.custody;
        let read = async |sibling: &mut Sibling| {
            let state = sibling.read(custody, stale).await?;
            Ok::<_, RunError>(state.exists.then(|| sibling.account(&state)))
        };
        Ok(try_join_all(self.members.iter_mut().map(read)).await?.into_iter().flatten().collect())
    }

    /// The same with what their nodes say, for a datacenter that has no node of its own to ask.
    pub async fn ask(&mut self, settings: &Settings) -> Result<Vec<SiblingReading>, RunError> {
        let custody = self.custody;
        let ask = async |sibling: &mut Sibling| {
            let mut state = sibling.read(custody, &Stale::Everything).await?;
            let heard_of = custody.while_in_reach(sibling.index, sibling.ask(custody, &mut state, settings)).await?;
            let mut account = SiblingReading { heard_of, ..sibling.account(&state) };
            account.activity.under_way = account
                .activity
                .under_way
                .or_else(|| state.anomalies.first().map(|anomaly| format!("what its nodes tell of: {anomaly}")));
            Ok::<_, RunError>(state.exists.then_some(account))
        };
        Ok(try_join_all(self.members.iter_mut().map(ask)).await?.into_iter().flatten().collect())
    }
}

impl Sibling {
    async fn read(&mut self, custody: &Custody, stale: &Stale) -> Result<State, RunError> {
        let Self { index, uid, desired, operator, objects } = self;
        let read = async {
            let reading =
                Reading::refresh(custody.api(*index), desired, &[], operator, std::mem::take(objects), stale).await?;
            match uid {
                Some(uid) if reading.uid() != Some(uid) => Err(RunError::Vanished(desired.id.clone())),
                _ => Ok(reading),
            }
        };
        let Reading { state, objects: read, .. } = custody.while_in_reach(*index, read).await?;
        *objects = read;
        Ok(state)
    }

    fn account(&self, state: &State) -> SiblingReading {
        let id = &self.desired.id;
        SiblingReading {
            datacenter: state.node_counts(),
            activity: activity::of(state, &self.desired),
            host_ids: gossip_view::host_ids(&id.name, self.objects.in_namespace(&id.namespace)),
            heard_of: Vec::new(),
        }
    }

    /// Marks in `state` what its nodes say, and returns the other datacenters that they list.
    async fn ask(
        &self,
        custody: &Custody,
        state: &mut State,
        settings: &Settings,
    ) -> Result<Vec<Datacenter>, RunError> {
        let witnesses = gossip_view::witnesses(state, &self.objects, None, STEP_WITNESSES);
        let replies = Probe::new(custody.api(self.index), &self.desired.id.namespace).ask(&witnesses).await;
        let view = replies.and_then(|replies| {
            GossipView::new(state, &self.objects, &HostIds::new(), &replies).ok_or(ProbeError::NoMatch)
        });
        let (gap, heard_of) = match view {
            Ok(view) => (view.gaps.first().cloned(), view.fold_into(state)),
            // With no Ready pod, it has no node, or its pods shut the gate.
            Err(ProbeError::NotPermitted | ProbeError::NoHost | ProbeError::NoReadyPod) => (None, Vec::new()),
            Err(error) => (Some(error.to_string()), Vec::new()),
        };
        match gap.filter(|_| !settings.allows(Override::EvidenceMissing)) {
            Some(cause) => Err(ClientError::Unreachable { doing: "ask its nodes who is up".into(), cause }.into()),
            None => Ok(heard_of),
        }
    }
}
