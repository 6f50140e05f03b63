//! What a node is known by. Its pod's name is not enough: that comes back on every new pod, and on a replacement.

use std::fmt;
use std::net::IpAddr;

use crate::k8s::inventory::Inventory;
use crate::k8s::views::{Claim, Pod, Service, View};
use crate::model::state::{NodeRef, State};
use crate::operator::{labels, names};

#[derive(Clone, Debug)]
pub struct NodeIdentity<'a> {
    /// Of its pod and of its Service.
    pub name: String,
    pub pod: Option<Pod<'a>>,
    pub service: Option<Service<'a>>,
    pub claim: Option<Claim<'a>>,
}

impl<'a> NodeIdentity<'a> {
    pub fn named(objects: &'a Inventory, namespace: &str, name: &str) -> Self {
        Self {
            name: name.to_owned(),
            pod: objects.find(namespace, name),
            service: objects.find(namespace, name),
            claim: objects.find(namespace, &names::claim_name(name)),
        }
    }

    pub fn of(state: &State, objects: &'a Inventory, node: NodeRef) -> Self {
        Self::named(objects, &state.cluster.id.namespace, &state.pod_name(node))
    }

    /// Another after each restart.
    pub fn pod_uid(&self) -> Option<&'a str> {
        self.pod?.uid()
    }

    pub fn host(&self) -> Option<&'a str> {
        self.pod?.host()
    }

    /// ScyllaDB's own name for it, once it has joined. Another after a replace.
    pub fn host_id(&self) -> Option<&'a str> {
        self.service?.annotation(labels::HOST_ID)
    }

    pub fn addresses(&self) -> Vec<IpAddr> {
        let of_pod = self.pod.into_iter().flat_map(Pod::addresses);
        let of_service = self.service.into_iter().flat_map(Service::addresses);
        of_pod.chain(of_service).filter_map(|address| address.parse().ok()).collect()
    }
}

impl fmt::Display for NodeIdentity<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [pod, host, host_id, claim] = [self.pod_uid(), self.host(), self.host_id(), self.claim.and_then(View::uid)]
            .map(|part| part.unwrap_or("none"));
        write!(f, "pod {pod}, host {host}, host ID {host_id}, claim {claim}")
    }
}
