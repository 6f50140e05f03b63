//! All that a check may look at.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::engine::route::{Route, Step, StepKind};
use crate::input::changes::Change;
use crate::input::databases::Peer;
use crate::input::plan_input::PlanInput;
use crate::input::surroundings::Surroundings;
use crate::k8s::kind::Kind;
use crate::k8s::views::{Host, Volume};
use crate::model::node_work::Chore;
use crate::model::settings::RouteKind;
use crate::model::state::State;
use crate::observe::identity::NodeIdentity;
use crate::operator::cluster::ScyllaCluster;
use crate::operator::release::Release;
use crate::scylladb::database::Database;
use crate::util::words;

pub struct Context<'a> {
    pub input: &'a PlanInput,
    pub surroundings: &'a Surroundings,
    pub peers: &'a [Peer],
    pub database: &'a Database,
    pub changes: &'a [Change],
    /// The route whose findings are wanted.
    pub route: &'a Route,
    pub safe: &'a Route,
}

impl Context<'_> {
    pub fn before(&self) -> &State {
        &self.input.before
    }

    pub fn desired(&self) -> &ScyllaCluster {
        &self.input.desired
    }

    pub fn release(&self) -> Release {
        self.before().operator.release
    }

    /// The release that the cluster has run under so far.
    pub fn former_release(&self) -> Release {
        self.input.leaving.unwrap_or(self.release())
    }

    /// An object that is there now, in the cluster's namespace unless its kind has none.
    pub fn existing(&self, kind: Kind, name: &str) -> Option<&Value> {
        self.surroundings.current.get(kind, &self.desired().id.namespace, name)
    }

    /// An object that is written along with the cluster, if the route [does that](Self::writes_config).
    pub fn written(&self, kind: Kind, name: &str) -> Option<&Value> {
        self.surroundings.input.get(kind, &self.desired().id.namespace, name)
    }

    /// A ConfigMap as it is to be. A resume or an abort has that from its journal, and not from the input.
    pub fn coming_config_map(&self, name: &str) -> Option<&Value> {
        self.written(Kind::ConfigMap, name).or(self.input.edited_config(name)).or(self.existing(Kind::ConfigMap, name))
    }

    /// Whether a ConfigMap is known not to be there now.
    pub fn lacks_config_map(&self, name: &str) -> bool {
        // Every namespace has this one, so files that hold it hold all ConfigMaps.
        let all_are_at_hand = self.existing(Kind::ConfigMap, "kube-root-ca.crt").is_some();
        (all_are_at_hand && self.existing(Kind::ConfigMap, name).is_none())
            || self.surroundings.current.is_absent(Kind::ConfigMap, &self.desired().id.namespace, name)
    }

    /// The objects of the node with this pod name, as far as they are there now.
    pub fn node(&self, pod: &str) -> NodeIdentity<'_> {
        NodeIdentity::named(&self.surroundings.current, &self.desired().id.namespace, pod)
    }

    pub fn volume_of(&self, pod: &str) -> Option<Volume<'_>> {
        self.surroundings.current.find("", self.node(pod).claim?.volume()?)
    }

    pub fn hosts(&self) -> impl Iterator<Item = Host<'_>> {
        self.surroundings.current.every()
    }

    /// A kubectl command in the cluster's namespace, as in `kubectl label service c-client -n db`.
    pub fn kubectl(&self, verb: &str, name: &str) -> String {
        let context = self.input.label().map(|label| label.context_flag()).unwrap_or_default();
        format!("kubectl {verb} {} -n {}{context}", words::shell(name), words::shell(&self.desired().id.namespace))
    }

    pub fn is_direct(&self) -> bool {
        self.input.settings.route == RouteKind::Direct
    }

    /// Whether the input's ConfigMaps are in place before the route starts a node.
    pub fn writes_config(&self) -> bool {
        self.is_direct() || self.input.settings.writes_config
    }

    /// Whether this pod is to be replaced, whatever is wrong with it.
    pub fn replaces(&self, pod: &str) -> bool {
        self.input.work().task_of(pod).is_some_and(|task| matches!(task.chore, Chore::Replace(_)))
    }

    /// Whether the route adds or decommissions any node.
    pub fn scales(&self) -> bool {
        self.route.count(StepKind::Add) + self.route.count(StepKind::Decommission) > 0
    }

    /// Whether the route starts or stops any node.
    pub fn moves_nodes(&self) -> bool {
        self.route.steps.iter().any(|step| step.action.moves_a_node())
    }
}

/// The racks in which these steps start a ScyllaDB process.
pub fn started_racks<'a>(steps: impl IntoIterator<Item = &'a Step>) -> BTreeSet<&'a str> {
    let starts = steps.into_iter().filter(|step| step.action.starts_a_node());
    starts.filter_map(|step| step.rack.as_deref()).collect()
}
