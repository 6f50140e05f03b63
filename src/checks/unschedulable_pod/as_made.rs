//! A StatefulSet makes a pod from a template of its own, which under a hold is not what the spec says.

use serde_json::Value;

use crate::k8s::path::Path;
use crate::model::nodes::Revision;
use crate::model::state::{Rack, State};
use crate::operator::cluster::ScyllaCluster;
use crate::operator::pod_inputs::Input;
use crate::operator::template::Template;

/// The spec, with the placement and resources that a pod would get now.
pub struct AsMade<'a> {
    state: &'a State,
    below_the_partition: ScyllaCluster,
    from_the_partition: ScyllaCluster,
}

impl<'a> AsMade<'a> {
    pub fn of(state: &'a State) -> Self {
        Self {
            state,
            below_the_partition: with_demands_of(state, |rack| &rack.current),
            from_the_partition: with_demands_of(state, |rack| &rack.revision),
        }
    }

    pub fn spec_of(&self, pod: &str) -> &ScyllaCluster {
        match self.state.node_named(pod) {
            Some(node_ref) if node_ref.ordinal < self.state.racks[node_ref.rack].partition => &self.below_the_partition,
            _ => &self.from_the_partition,
        }
    }
}

fn with_demands_of(state: &State, revision: fn(&Rack) -> &Revision) -> ScyllaCluster {
    let differences = |rack: &Rack| {
        let made = demands(&rack.name, &revision(rack).template);
        let required = demands(&rack.name, state.required_of(&rack.name)?);
        (made != required).then_some(made)
    };
    state.cluster.with(state.racks.iter().filter_map(differences).flatten())
}

/// What a template asks of a host, as fields of its rack.
fn demands(rack: &str, template: &Template) -> [(Path, Value); 3] {
    let mut placement = template.get(Input::Affinity).clone();
    Path::of("tolerations").set(&mut placement, template.get(Input::Tolerations).clone());
    [
        ("placement", placement),
        ("resources", template.get(Input::Resources).clone()),
        ("agentResources", template.get(Input::AgentResources).clone()),
    ]
    .map(|(field, value)| (Path::rack(rack).key(field), value))
}
