//! Answers the reads of many namespaces from one list of each kind.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use serde_json::Value;
use tokio::sync::OnceCell;

use super::api::{Address, Api};
use crate::k8s::kind::Kind;
use crate::util::json::Lenient;

type ByNamespace = BTreeMap<String, Vec<Value>>;

/// A list that failed is None.
#[derive(Default)]
pub(super) struct FleetLists(Mutex<BTreeMap<Address, Arc<OnceCell<Option<ByNamespace>>>>>);

impl Api {
    /// The same client for one reading of every namespace. It never reads a list twice, so it must not be kept.
    pub fn for_one_reading_of_the_fleet(&self) -> Self {
        Self { fleet_lists: Some(Arc::default()), ..self.clone() }
    }
}

impl FleetLists {
    /// None if it is to be read by itself, as by someone whose Roles are for single namespaces.
    pub(super) async fn answer(&self, api: &Api, address: &Address) -> Option<Vec<Value>> {
        // Only the operator's Deployment is ever read, and its Role is for that one.
        if address.namespace.is_empty() || address.kind == Kind::Deployment {
            return None;
        }
        let mut everywhere = address.clone();
        (everywhere.namespace, everywhere.name) = (String::new(), None);
        let list = self.0.lock().ok()?.entry(everywhere.clone()).or_default().clone();
        let read = async || api.read_afresh(&everywhere).await.ok().map(by_namespace);
        let objects = list.get_or_init(read).await.as_ref()?.get(&address.namespace).into_iter().flatten();
        Some(objects.filter(|object| address.name.as_ref().is_none_or(|name| name == object.name())).cloned().collect())
    }
}

fn by_namespace(objects: Vec<Value>) -> ByNamespace {
    let mut sorted = ByNamespace::new();
    for object in objects {
        sorted.entry(object["metadata"]["namespace"].text().to_owned()).or_default().push(object);
    }
    sorted
}
