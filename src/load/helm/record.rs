//! The sign that a cluster is ahead of its Helm release. It is a ConfigMap beside the journal, and outlives that until
//! Helm has run.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::client::api::{Address, Api};
use crate::k8s::kind::Kind;
use crate::k8s::meta::Id;
use crate::load::LoadError;
use crate::operator::names::helm_record_name;
use crate::util::json::Lenient;
use crate::util::words;

const VERSION: u64 = 1;
const KEY: &str = "helm.json";

/// Objects are kept as their labels, annotations and spec.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct HelmRecord {
    pub release: String,
    /// None before the first install.
    pub revision: Option<u64>,
    /// The Secret in which Helm will store the next one.
    pub next_revision: Id,
    /// The release's other ScyllaClusters, each of which may have a record too.
    pub other_clusters: Vec<Id>,
    /// It is only ever shown. Whoever can write a ConfigMap must not choose what a later run executes.
    pub command: String,
    /// None if the apply creates the cluster.
    pub start: Option<Value>,
    /// Each rendering of the cluster that the release had, or that it has been led towards.
    pub renderings: Vec<Value>,
    pub objects: EarlyObjects,
}

/// How far the chart's objects that pods read are. Unless they are untouched, a Secret has what they were.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum EarlyObjects {
    #[default]
    Untouched,
    BeingWritten,
    Written,
}

impl HelmRecord {
    /// A Role that names the ConfigMaps which may be read need not have this one.
    pub async fn find(api: &Api, id: &Id) -> Result<Option<Self>, LoadError> {
        let name = helm_record_name(id);
        let config_map = match api.get(&Address::one(Kind::ConfigMap, &id.namespace, &name)).await {
            Err(error) if error.code() == Some(403) => None,
            answer => answer?,
        };
        let unreadable = |cause| {
            let remove = format!("kubectl delete configmap {} -n {}", words::shell(&name), words::shell(&id.namespace));
            LoadError::Usage(format!(
                "the Helm record of {id} cannot be read: {cause}. To go on without it, run `{remove}`"
            ))
        };
        config_map.map(|config_map| Self::decode(config_map["data"][KEY].text()).map_err(unreadable)).transpose()
    }

    fn decode(text: &str) -> Result<Self, String> {
        let value: Value = serde_json::from_str(text).map_err(|error| error.to_string())?;
        match value["formatVersion"].as_u64() {
            Some(format) if format > VERSION => Err(format!("format {format} needs a later release of the plugin")),
            _ => Self::deserialize(&value).map_err(|error| error.to_string()),
        }
    }

    /// The ConfigMap's data.
    pub fn data(&self) -> Value {
        let mut value = json!(self);
        value["formatVersion"] = VERSION.into();
        json!({KEY: value.to_string()})
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn format_1_opens_whole_and_a_later_one_is_refused() {
        let text = include_str!("../../../testdata/formats/helm-record-1.json");
        let written = HelmRecord::decode(text).unwrap().data();
        let [stored, read] = [text, written[KEY].text()].map(|text| serde_json::from_str(text).unwrap());
        crate::util::json::assert_kept(&stored, &read);
        assert!(HelmRecord::decode(r#"{"formatVersion": 99}"#).unwrap_err().contains("a later release"));
    }
}
