//! A cluster's pods as they come and go, in the scheduler's terms.

use std::collections::BTreeSet;

use super::wording::{self, Commands, Stranded};
use super::{NewPod, VolumeFate, has_local_volume, volume_of};
use crate::k8s::inventory::Inventory;
use crate::k8s::kind::Kind;
use crate::k8s::quantity::millis;
use crate::k8s::scheduling::{self, Occupancy, PodEvent, Supply, VolumeOrder};
use crate::k8s::views::{Claim, Pod, Volume};
use crate::model::finding::Finding;
use crate::operator::cluster::ScyllaCluster;
use crate::operator::names::claim_name;
use crate::operator::pod_demands;
use crate::operator::release::Release;
use crate::operator::spec::RackSpec;

pub struct Starts<'a> {
    objects: &'a Inventory,
    cluster: &'a ScyllaCluster,
    release: Release,
    events: Vec<PodEvent<'a>>,
    /// For each event, the rack and what would be stranded, if it can be.
    subjects: Vec<Option<(&'a str, Stranded<'a>)>>,
    /// The racks whose pods are alike, as specs have them.
    groups: Vec<&'a RackSpec>,
    /// The volumes whose claims have gone so far.
    released: Vec<Volume<'a>>,
    /// The pods that have got a new claim so far.
    renewed: BTreeSet<&'a str>,
}

impl<'a> Starts<'a> {
    pub fn new(objects: &'a Inventory, cluster: &'a ScyllaCluster, release: Release) -> Self {
        let (events, subjects, groups, released, renewed) = Default::default();
        Self { objects, cluster, release, events, subjects, groups, released, renewed }
    }

    /// A new pod for a node that is there. `spec` is the cluster that it is made from.
    pub fn start(&mut self, spec: &'a ScyllaCluster, NewPod { rack, pod, volume }: NewPod<'a>) {
        let Some(rack) = spec.rack(rack) else { return };
        let has_no_claim =
            self.claim(pod).is_none() && self.objects.is_complete(Kind::PersistentVolumeClaim, self.namespace());
        let supply = match (volume, self.claim(pod)) {
            (VolumeFate::Fresh, _) => {
                self.released.extend(volume_of(self.objects, self.namespace(), pod));
                self.renew(rack, pod)
            }
            _ if self.renewed.contains(pod) && self.has_local_volumes(rack) => Supply::WhereItWas,
            _ if self.renewed.contains(pod) => Supply::Anywhere,
            (_, Some(claim)) if claim.volume().is_none() && claim.is_pending() => self.renew(rack, pod),
            _ if has_no_claim => self.renew(rack, pod),
            _ => self.kept(pod),
        };
        let (demand, group) = (pod_demands::of_node(self.objects, spec, rack, pod, self.release), self.group(rack));
        self.push(PodEvent::Starts { demand, supply, group }, Some((&rack.name, Stranded::Node(pod))));
    }

    /// A new node. It takes up a claim that an earlier one has left.
    pub fn add(&mut self, spec: &'a ScyllaCluster, rack: &'a str, pod: &'a str) {
        let volume = if self.claim(pod).is_some() { VolumeFate::Kept } else { VolumeFate::Fresh };
        self.start(spec, NewPod { rack, pod, volume });
    }

    pub fn remove(&mut self, pod: &'a str) {
        self.released.extend(volume_of(self.objects, self.namespace(), pod));
        self.push(PodEvent::Leaves { namespace: self.namespace(), name: pod }, None);
    }

    /// A node takes up room although its pod is not at hand, or has no host at this moment.
    pub fn find_if_unseen(&mut self, spec: &'a ScyllaCluster, rack: &str, pod: &str) {
        let is_seen = self.objects.find(self.namespace(), pod).and_then(Pod::host).is_some();
        if let Some(rack) = spec.rack(rack).filter(|_| !is_seen) {
            let (demand, group) = (pod_demands::of_node(self.objects, spec, rack, pod, self.release), self.group(rack));
            self.push(PodEvent::IsSomewhere { demand, supply: self.kept(pod), group }, None);
        }
    }

    pub fn clean_up(&mut self, rack: &'a RackSpec) {
        let demand = pod_demands::of_cleanup(self.cluster, rack, self.release);
        self.push(PodEvent::Visits(demand), Some((&rack.name, Stranded::CleanupJobs)));
    }

    /// With its rack.
    pub fn first_stranded(
        &self,
        occupancy: &Occupancy,
        commands: &Commands,
    ) -> Option<(&'a str, Stranded<'a>, Finding)> {
        self.events.first()?;
        let stranding = scheduling::first_stranding(occupancy, &self.events)?;
        let (rack, stranded) = self.subjects[stranding.event]?;
        Some((rack, stranded, wording::finding(&self.cluster.id, rack, stranded, stranding, commands)))
    }

    fn push(&mut self, event: PodEvent<'a>, subject: Option<(&'a str, Stranded<'a>)>) {
        self.events.push(event);
        self.subjects.push(subject);
    }

    fn group(&mut self, rack: &'a RackSpec) -> usize {
        self.groups.iter().position(|known| std::ptr::eq(*known, rack)).unwrap_or_else(|| {
            self.groups.push(rack);
            self.groups.len() - 1
        })
    }

    fn kept(&self, pod: &str) -> Supply<'a> {
        volume_of(self.objects, self.namespace(), pod).map_or(Supply::Anywhere, Supply::Bound)
    }

    /// A class does not say what its driver makes, but the rack's first volume does.
    fn has_local_volumes(&self, rack: &RackSpec) -> bool {
        has_local_volume(self.objects, self.namespace(), &self.cluster.pod_name(&rack.name, 0)) == Some(true)
    }

    fn renew(&mut self, rack: &'a RackSpec, pod: &'a str) -> Supply<'a> {
        self.renewed.insert(pod);
        let order = VolumeOrder {
            namespace: self.namespace(),
            claim: claim_name(pod),
            class: rack.storage["storageClassName"].as_str(),
            size: millis(&rack.storage["capacity"]).unwrap_or(0),
        };
        Supply::fresh(self.objects, &order, &self.released)
    }

    fn claim(&self, pod: &str) -> Option<Claim<'a>> {
        self.objects.find(self.namespace(), &claim_name(pod))
    }

    fn namespace(&self) -> &'a str {
        &self.cluster.id.namespace
    }
}
