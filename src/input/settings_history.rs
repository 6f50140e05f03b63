//! The settings that an apply has started nodes with. A ConfigMap may have others by the time that it is picked up.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::plan_input::PlanInput;
use super::surroundings::Surroundings;
use crate::k8s::inventory::Inventory;
use crate::k8s::kind::Kind;
use crate::k8s::views::View;
use crate::model::nodes::Node;
use crate::model::outset::Outset;
use crate::model::particulars::NodeParticulars;
use crate::model::state::{NodeRef, State};
use crate::observe::identity::NodeIdentity;
use crate::observe::particulars;
use crate::operator::cluster::ScyllaCluster;
use crate::operator::pod_inputs::Input;
use crate::operator::spec::RackSpec;
use crate::operator::startup::Startup;
use crate::scylladb::config;

/// What the apply found, and then each run or edit that had other settings. A journal keeps this, so no field may be renamed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SettingsHistory(Vec<Period>);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Period {
    /// The pods as it began.
    #[serde(flatten)]
    outset: Outset,
    spec: Value,
    /// By ConfigMap, each in the shape of one.
    files: BTreeMap<String, Value>,
}

#[derive(Clone, Debug, Default)]
pub struct RunningSettings {
    /// What each rack had in the periods that nodes are still on, the oldest first. The nodes of another rack count if
    /// their settings change too.
    pub by_rack: BTreeMap<String, Vec<StartedWith>>,
    /// What each node has, with its rack.
    pub of_nodes: Vec<(String, StartedWith)>,
}

#[derive(Clone, Debug)]
pub struct StartedWith {
    cluster: Arc<ScyllaCluster>,
    config_map: Value,
}

/// The periods that a node has its settings from. A pod that returns under a hold has an earlier spec with later files.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct SourcePeriods {
    of_files: usize,
    of_spec: usize,
}

impl SettingsHistory {
    pub fn begin(state: &State, objects: &Inventory) -> Self {
        let stored = |name: &str| objects.known(Kind::ConfigMap, &state.cluster.id.namespace, name);
        Self(Vec::from_iter(state.exists.then(|| Period::new(&state.cluster, stored, state, objects))))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Notes what this run will start nodes with.
    pub fn note_run(&mut self, input: &PlanInput, surroundings: &Surroundings) {
        let namespace = &input.id().namespace;
        let coming = |name: &str| {
            let given = surroundings.input.get(Kind::ConfigMap, namespace, name);
            let written = input.edited_config(name).or(given.filter(|_| input.settings.writes_config));
            written.map(Some).or(surroundings.current.known(Kind::ConfigMap, namespace, name))
        };
        let period = Period::new(&input.desired, coming, &input.before, &surroundings.current);
        if self.0.last().is_none_or(|last| (&last.spec, &last.files) != (&period.spec, &period.files)) {
            self.0.push(period);
        }
    }

    /// Notes what others have written since the last run, for the nodes that have started after that.
    pub fn note_edits(&mut self, state: &State, objects: &Inventory) {
        let Some(last) = self.0.last() else { return };
        let stored = |name: &str| objects.known(Kind::ConfigMap, &state.cluster.id.namespace, name);
        let mut period = Period::new(&state.cluster, stored, state, objects);
        let has_read_an_edit = |node_ref: NodeRef| {
            let name = state.cluster.rack(&state.racks[node_ref.rack].name)?.config_map();
            let (now, pod) = (stored(name)??, NodeIdentity::of(state, objects, node_ref).pod?);
            let is_edited = !config::mean_the_same(Some(last.files.get(name)?), Some(now));
            let is_new = last.outset.has_started_since(pod.name(), &particulars_of(node_ref, state, objects));
            (is_edited && is_new && pod.scylla_started_at()? >= config::written_at(now)?).then(|| pod.name())
        };
        let readers: Vec<_> = state.nodes(|_| true).filter_map(|(node_ref, _)| has_read_an_edit(node_ref)).collect();
        if !readers.is_empty() {
            readers.into_iter().for_each(|pod| period.outset.forget(pod));
            self.0.push(period);
        }
    }

    pub fn running(&self, state: &State, objects: &Inventory) -> Result<RunningSettings, serde_json::Error> {
        let cluster = |period: &Period| ScyllaCluster::new(state.cluster.id.clone(), &json!({"spec": period.spec}));
        let clusters = self.0.iter().map(|period| cluster(period).map(Arc::new)).collect::<Result<Vec<_>, _>>()?;
        let started_with = |rack: &str, SourcePeriods { of_files, of_spec }| {
            let name = clusters.get(of_spec)?.rack(rack)?.config_map();
            let files = self.0[..=of_files].iter().rev().find_map(|period| period.files.get(name))?;
            Some(StartedWith { cluster: clusters[of_spec].clone(), config_map: files.clone() })
        };
        let changes = |rack: &str| {
            let periods = (0..self.0.len()).map(|period| SourcePeriods { of_files: period, of_spec: period });
            let sides: Vec<_> = periods.filter_map(|source| started_with(rack, source)).collect();
            Vec::from_iter(sides.iter().filter_map(|side| side.startup(rack, state)))
                .windows(2)
                .any(|pair| !pair[0].is_alike(&pair[1]))
        };
        let sources: Vec<_> = state
            .nodes(|_| true)
            .map(|(node_ref, node)| {
                let (rack, of_files) = (&state.racks[node_ref.rack].name, self.last_start(node_ref, state, objects));
                let of_spec = clusters.iter().take(of_files + 1).rposition(|it| has_spec_of(node, rack, it, state));
                (rack, changes(rack), SourcePeriods { of_files, of_spec: of_spec.unwrap_or(of_files) })
            })
            .collect();
        let of_rack = |rack: &String| {
            let bearing = sources.iter().filter(|(its_rack, changes, _)| *its_rack == rack || *changes);
            let distinct: BTreeSet<_> = bearing.map(|(.., source)| *source).collect();
            (rack.clone(), distinct.into_iter().filter_map(|source| started_with(rack, source)).collect())
        };
        let of_node =
            |&(rack, _, source): &(&String, bool, SourcePeriods)| Some((rack.clone(), started_with(rack, source)?));
        Ok(RunningSettings {
            by_rack: sources.iter().map(|(rack, ..)| *rack).collect::<BTreeSet<_>>().into_iter().map(of_rack).collect(),
            of_nodes: sources.iter().filter_map(of_node).collect(),
        })
    }

    /// The period in which a node last started. It need not be Ready: it may have been, or have joined without that.
    fn last_start(&self, node_ref: NodeRef, state: &State, objects: &Inventory) -> usize {
        let (pod, now) = (state.pod_name(node_ref), particulars_of(node_ref, state, objects));
        self.0.iter().rposition(|period| period.outset.has_started_since(&pod, &now)).unwrap_or(0)
    }
}

impl Period {
    /// `config_map` gives what is known of one, as [`Inventory::known`] does.
    fn new<'a>(
        cluster: &ScyllaCluster,
        config_map: impl Fn(&str) -> Option<Option<&'a Value>>,
        state: &State,
        objects: &Inventory,
    ) -> Self {
        let mut outset = Outset::default();
        for (node_ref, _) in state.nodes(|_| true) {
            outset.note(state.pod_name(node_ref), particulars_of(node_ref, state, objects));
        }
        // A pod that returns under a hold still reads the ConfigMap of the stored spec.
        let names = cluster.racks().iter().chain(state.cluster.racks()).map(RackSpec::config_map);
        let files = names.filter_map(|name| Some((name.to_owned(), config::only_the_files(config_map(name)?))));
        Self { outset, spec: cluster.body()["spec"].clone(), files: files.collect() }
    }
}

impl StartedWith {
    pub fn startup(&self, rack: &str, state: &State) -> Option<Startup<'_>> {
        Some(Startup::new(&self.cluster, self.cluster.rack(rack)?, state.operator.release, Some(&self.config_map)))
    }
}

/// Whether a node's pod has the flags and the ConfigMap that this cluster gives it.
fn has_spec_of(node: &Node, rack: &str, cluster: &ScyllaCluster, state: &State) -> bool {
    state.project_racks(cluster, |name| name == rack).iter().any(|template| {
        [Input::Arguments, Input::ConfigMap].iter().all(|&it| node.revision.template.get(it) == template.get(it))
    })
}

fn particulars_of(node_ref: NodeRef, state: &State, objects: &Inventory) -> NodeParticulars {
    particulars::of_node(&NodeIdentity::of(state, objects, node_ref), objects)
}
