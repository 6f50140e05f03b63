//! Plays a storage driver: provisions, grows and reclaims volumes. Kubernetes' own controllers bind and protect them.

use std::collections::HashSet;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use serde_json::{Value, json};

use super::{HOSTNAME, ZONE};
use crate::api::Result;
use crate::json::Json;
use crate::mirror::Mirror;
use crate::workers::{Queue, Workers};

const DRIVER: &str = "csi.testbed.example";

/// The StorageClasses. Each waits for a claim's first pod.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Storage {
    /// The default. A volume is tied to its host, and can't grow.
    Local,
    /// A volume is tied to its zone, and can grow.
    Network,
    /// A volume is tied to its zone, and can't grow.
    FixedNetwork,
}

impl Storage {
    const ALL: [Self; 3] = [Self::Local, Self::Network, Self::FixedNetwork];

    pub fn class(self) -> &'static str {
        match self {
            Self::Local => "local",
            Self::Network => "network",
            Self::FixedNetwork => "fixed-network",
        }
    }

    fn tied_to(self) -> &'static str {
        if self == Self::Local { HOSTNAME } else { ZONE }
    }

    fn object(self) -> Value {
        let default = json!({"storageclass.kubernetes.io/is-default-class": (self == Self::Local).to_string()});
        json!({
            "kind": "StorageClass",
            "metadata": {"name": self.class(), "annotations": default},
            "provisioner": DRIVER,
            "volumeBindingMode": "WaitForFirstConsumer",
            "allowVolumeExpansion": self == Self::Network,
        })
    }
}

pub struct Driver {
    holding_resizes: Arc<Mutex<HashSet<String>>>,
    queue: Arc<Queue>,
    _workers: Workers,
}

impl Driver {
    pub fn start(mirror: &Arc<Mirror>) -> Self {
        for storage in Storage::ALL {
            mirror.api.create("", &storage.object()).unwrap();
        }
        let (holding_resizes, queue) = (Arc::<Mutex<HashSet<String>>>::default(), Arc::<Queue>::default());
        let holding = holding_resizes.clone();
        let kinds = &["PersistentVolumeClaim", "PersistentVolume"];
        let workers = Workers::start(mirror, queue.clone(), kinds, move |mirror, namespace| {
            let may_resize = !holding.lock().unwrap().contains(namespace);
            for claim in mirror.list("PersistentVolumeClaim", namespace) {
                match claim["status"]["phase"].text() {
                    "Pending" => provision(mirror, &claim)?,
                    "Bound" if may_resize => resize(mirror, &claim)?,
                    _ => {}
                }
            }
            mirror.list("PersistentVolume", namespace).iter().try_for_each(|volume| reclaim(mirror, volume))
        });
        Self { holding_resizes, queue, _workers: workers }
    }

    pub fn hold_resizes(&self, namespace: &str, hold: bool) {
        let mut holding = self.holding_resizes.lock().unwrap();
        if hold {
            holding.insert(namespace.into());
        } else {
            holding.remove(namespace);
        }
        self.queue.add(namespace, Duration::ZERO);
    }
}

fn provision(mirror: &Mirror, claim: &Value) -> Result<()> {
    let (spec, name) = (&claim["spec"], format!("pvc-{}", claim.uid()));
    let storage = Storage::ALL.into_iter().find(|storage| spec["storageClassName"] == storage.class());
    let host = claim.annotation("volume.kubernetes.io/selected-node").and_then(|host| mirror.get("Node", "", host));
    let (Some(storage), Some(host), None) = (storage, host, mirror.get("PersistentVolume", "", &name)) else {
        return Ok(());
    };
    let place = json!({"key": storage.tied_to(), "operator": "In", "values": [host.label(storage.tied_to())]});
    let volume = json!({
        "kind": "PersistentVolume",
        "metadata": {"name": name, "annotations": {"pv.kubernetes.io/provisioned-by": DRIVER}},
        "spec": {
            "capacity": spec["resources"]["requests"],
            "accessModes": spec["accessModes"],
            "storageClassName": storage.class(),
            "persistentVolumeReclaimPolicy": "Delete",
            "csi": {"driver": DRIVER, "volumeHandle": name},
            "claimRef": {"namespace": claim.namespace(), "name": claim.name(), "uid": claim.uid()},
            "nodeAffinity": {"required": {"nodeSelectorTerms": [{"matchExpressions": [place]}]}},
        },
    });
    mirror.observe(mirror.api.create("", &volume)?);
    Ok(())
}

fn resize(mirror: &Mirror, claim: &Value) -> Result<()> {
    let size = &claim["spec"]["resources"]["requests"];
    if claim["status"]["capacity"] != *size {
        let volume = claim["spec"]["volumeName"].text();
        mirror.api.patch("PersistentVolume", "", volume, &json!({"spec": {"capacity": size}}))?;
        mirror.patch(claim, "/status", json!({"status": {"capacity": size}}))?;
    }
    Ok(())
}

fn reclaim(mirror: &Mirror, volume: &Value) -> Result<()> {
    let is_released = volume["status"]["phase"] == "Released" && !volume.is_terminating();
    if is_released && volume["spec"]["persistentVolumeReclaimPolicy"] == "Delete" {
        mirror.api.delete("PersistentVolume", "", volume.name())?;
    }
    Ok(())
}
