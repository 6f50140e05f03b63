//! What a check asks to have read. Some lists are long or need more rights, so they are read only where they can matter.

use crate::input::transition::Transition;
use crate::k8s::inventory::Inventory;
use crate::k8s::kind::Kind;
use crate::k8s::views::{Claim, Pod};
use crate::model::nodes::Node;
use crate::operator::names::claim_name;
use crate::operator::pod_inputs::Input;
use crate::operator::template::Template;

/// In the cluster's namespace, unless the kind has none.
pub enum Wanted {
    All(Kind),
    One(Kind, String),
    /// In every namespace.
    Everywhere(Kind),
}

pub fn nothing_more(_: &Outlook) -> Vec<Wanted> {
    Vec::new()
}

/// What can be told of a change before it is planned.
pub struct Outlook<'a> {
    pub transition: &'a Transition,
    pub current: &'a Inventory,
    /// What is written along with the cluster.
    pub written: &'a Inventory,
    pub hosts: HostsWanted,
}

/// For which pods a command asks whether they would find a host.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum HostsWanted {
    #[default]
    ForTheChange,
    /// For a restart of any pod too.
    ForAnyPod,
}

impl Outlook<'_> {
    pub fn restarts_pods(&self) -> bool {
        let Transition { before, desired, .. } = self.transition;
        let is_under_way = before.racks.iter().any(|rack| rack.frontier() > 0 && desired.rack(&rack.name).is_some());
        self.transition.settings.works_on_nodes
            || is_under_way
            || self.any_node(|node, template| *node.revision.template != *template)
    }

    pub fn relabels_pods(&self) -> bool {
        self.restarts_pods() && self.any_node(|node, template| *node.labels != template.metadata.labels)
    }

    /// Whether a pod that restarts asks something else of its host than it does now.
    pub fn changes_demands(&self) -> bool {
        let inputs = [Input::Resources, Input::AgentResources, Input::Affinity, Input::Tolerations, Input::HostNetwork];
        self.any_node(|node, template| {
            inputs.iter().any(|&input| node.revision.template.get(input) != template.get(input))
        })
    }

    pub fn adds_nodes(&self) -> bool {
        let Transition { before, desired, .. } = self.transition;
        desired.racks().iter().any(|rack| rack.size() > before.cluster.members_of(&rack.name))
    }

    pub fn removes_nodes(&self) -> bool {
        let Transition { before, desired, .. } = self.transition;
        before.racks.iter().any(|rack| rack.replicas > desired.members_of(&rack.name))
    }

    pub fn has_unready_pods(&self) -> bool {
        self.transition.before.nodes(|node| !node.is_ready()).next().is_some()
    }

    /// Whether a pod has been scheduled.
    pub fn has_hosts(&self) -> bool {
        let prefix = self.transition.desired.stateful_set_name("");
        self.current.starting_with::<Pod>(self.namespace(), &prefix).any(|pod| pod.host().is_some())
    }

    /// Whether a claim has been bound.
    pub fn has_volumes(&self) -> bool {
        let prefix = claim_name(&self.transition.desired.stateful_set_name(""));
        self.current.starting_with::<Claim>(self.namespace(), &prefix).any(|claim| claim.volume().is_some())
    }

    pub fn writes(&self, kind: Kind) -> bool {
        self.written.all(kind, self.namespace()).next().is_some()
    }

    /// Tests the nodes of the racks that stay, each with the template that its rack is to have.
    fn any_node(&self, test: impl Fn(&Node, &Template) -> bool) -> bool {
        let Transition { before, desired, desired_templates, .. } = self.transition;
        desired.racks().iter().zip(desired_templates).any(|(rack, template)| {
            before.rack(&rack.name).is_some_and(|rack| rack.nodes.runs().any(|(_, node)| test(node, template)))
        })
    }

    pub fn namespace(&self) -> &str {
        &self.transition.id().namespace
    }
}
