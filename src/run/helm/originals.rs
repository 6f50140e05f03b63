//! What undoes an apply's writes of the chart's objects, for its abort. Some are Secrets, so this is kept in one.

use std::collections::BTreeMap;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Value, json};

use crate::client::api::{Address, Api};
use crate::k8s::kind::Kind;
use crate::k8s::meta::Id;
use crate::operator::names::helm_record_name;
use crate::run::RunError;
use crate::util::json::Lenient;

const KEY: &str = "originals.json";

/// A JSON merge patch for each object, by its kind and name. None deletes it.
pub type ObjectPatches = BTreeMap<(Kind, String), Option<Value>>;

pub async fn read(api: &Api, id: &Id) -> Result<Option<ObjectPatches>, RunError> {
    let secret = api.get(&Address::one(Kind::Secret, &id.namespace, &helm_record_name(id))).await?;
    secret.map(|secret| decode(secret["data"][KEY].text()).ok_or(RunError::NoOriginals(id.clone()))).transpose()
}

fn decode(text: &str) -> Option<ObjectPatches> {
    let entries: Vec<(String, String, Option<Value>)> = serde_json::from_slice(&STANDARD.decode(text).ok()?).ok()?;
    entries.into_iter().map(|(kind, name, content)| Some(((Kind::named(&kind)?, name), content))).collect()
}

/// The Secret's data.
pub fn data(originals: &ObjectPatches) -> Value {
    let entries: Vec<_> = originals.iter().map(|((kind, name), content)| json!([kind.name(), name, content])).collect();
    json!({KEY: STANDARD.encode(json!(entries).to_string())})
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The version is that of the Helm record, which is read first.
    #[test]
    fn format_1_opens_whole() {
        let stored =
            STANDARD.encode(r#"[["ConfigMap","settings",{"data":{"scylla.yaml":"a: 1"}}],["Secret","agent",null]]"#);
        assert_eq!(data(&decode(&stored).unwrap())[KEY], stored);
    }
}
