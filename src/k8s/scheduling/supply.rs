//! Where a pod's volume is, or where a new one can be had.

use serde_json::Value;

use super::node_selector::{is_area, satisfies};
use crate::k8s::inventory::Inventory;
use crate::k8s::kind::Kind;
use crate::k8s::views::{Host, StorageClass, View, Volume};
use crate::util::json::Lenient;

#[derive(Clone, Debug)]
pub enum Supply<'a> {
    /// It has no volume, or nothing at hand tells of it.
    Anywhere,
    Bound(Volume<'a>),
    /// A local volume that was made for an earlier pod of its name, on whichever host that one got.
    WhereItWas,
    Fresh(Stock<'a>),
}

/// What a new claim can be bound to.
#[derive(Clone, Debug)]
pub struct Stock<'a> {
    pub class_name: &'a str,
    /// None if it does not exist. Volumes that were made by hand can name it all the same.
    pub class: Option<StorageClass<'a>>,
    /// The smallest first, which is the one that Kubernetes takes.
    pub free: Vec<Volume<'a>>,
}

/// What a claim that is yet to be bound asks for.
pub struct VolumeOrder<'a> {
    pub namespace: &'a str,
    pub claim: String,
    /// None for the default class.
    pub class: Option<&'a str>,
    /// In thousandths of a byte.
    pub size: i128,
}

impl<'a> Supply<'a> {
    /// `released` are the volumes whose claims have been deleted by then.
    pub fn fresh(objects: &'a Inventory, order: &VolumeOrder<'a>, released: &[Volume<'a>]) -> Self {
        let default = || {
            objects.every::<StorageClass>().filter(|class| class.is_default()).max_by_key(|class| class.created_at())
        };
        let class = order.class.map_or_else(default, |name| objects.find("", name));
        let class_name = order.class.or(class.map(View::name)).unwrap_or_default();
        let suits = |volume: &Volume| {
            volume.storage_class() == class_name
                && volume.capacity() >= Some(order.size)
                && volume.holds_files_for_one_host()
        };
        let unbound = || objects.every::<Volume>().filter(|volume| !volume.is_terminating()).filter(suits);
        if let Some(volume) = unbound().find(|volume| volume.is_kept_for(order.namespace, &order.claim)) {
            return Self::Bound(volume);
        }
        let provisions = class.is_some_and(StorageClass::provisions);
        let has_volumes = objects.is_complete(Kind::PersistentVolume, "") || objects.every::<Volume>().next().is_some();
        if (class.is_none() && !objects.is_complete(Kind::StorageClass, "")) || (!provisions && !has_volumes) {
            return Self::Anywhere;
        }
        // The provisioner of local disks wipes a released one and offers it again, for as long as its class is there.
        let is_offered_again = |volume: &Volume| class.is_some() && !provisions && volume.is_deleted_by_a_provisioner();
        let offered_again = released.iter().copied().filter(suits).filter(is_offered_again);
        let mut free: Vec<_> = unbound().filter(|volume| volume.is_available()).chain(offered_again).collect();
        free.sort_by_key(|volume| volume.capacity());
        Self::Fresh(Stock { class_name, class, free })
    }
}

impl Stock<'_> {
    /// Whether the volume is chosen with the host, and not before it.
    pub fn waits_for_the_pod(&self) -> bool {
        self.class.is_some_and(StorageClass::waits_for_the_pod)
    }

    pub fn can_be_made_on(&self, host: Host) -> bool {
        let allows = |term: &Value| {
            let lists = |test: &Value| {
                host.label(test["key"].text())
                    .is_some_and(|value| test["values"].items().iter().any(|listed| listed == value))
            };
            term["matchLabelExpressions"].items().iter().all(lists)
        };
        self.class.is_some_and(|class| {
            class.provisions()
                && (class.allowed_topologies().is_empty() || class.allowed_topologies().iter().any(allows))
        })
    }
}

/// Whether a pod on this host can use the volume.
pub fn reaches(host: Host, volume: Volume) -> bool {
    // Older volumes name their zones in labels.
    let is_in_its_area = || {
        let labels = volume.json()["metadata"]["labels"].as_object().into_iter().flatten();
        labels.filter(|(key, _)| key.contains(".kubernetes.io/") && is_area(key)).all(|(key, areas)| {
            let own = host.label(key).or_else(|| host.label(&key.replace("failure-domain.beta", "topology")));
            own.is_none_or(|own| areas.text().split("__").any(|area| area == own))
        })
    };
    satisfies(host, volume.reach()) && is_in_its_area()
}
