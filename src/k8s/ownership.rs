//! Who owns which fields of an object, by its `metadata.managedFields`, and who should own those that we wrote.

use serde_json::{Map, Value, json};

use super::injected::Tool;
use super::path::{Path, Segment};
use super::write::{KUBECTL, MANAGER, Via, last_applied_path};
use crate::util::json::Lenient;

/// One manager's fields.
#[derive(Clone, Copy, Debug)]
pub struct ManagedFields<'a>(pub &'a Value);

/// The entries for the object itself, and not for its status.
pub fn entries(object: &Value) -> impl Iterator<Item = ManagedFields<'_>> {
    object.managed_fields().iter().filter(|entry| entry["subresource"].is_null()).map(ManagedFields)
}

impl<'a> ManagedFields<'a> {
    pub fn manager(self) -> &'a str {
        self.0["manager"].text()
    }

    pub fn fields(self) -> &'a Value {
        &self.0["fieldsV1"]
    }

    /// When it last changed something. The text sorts as the time does.
    pub fn time(self) -> &'a str {
        self.0["time"].text()
    }

    pub fn is_server_side(self) -> bool {
        self.0["operation"] == "Apply"
    }

    pub fn is_ours(self) -> bool {
        self.manager() == MANAGER
    }

    /// Helm goes by the name of its program: `helm`, `helm.exe`, `helm-controller`, `terraform-provider-helm`.
    pub fn is_helm(self) -> bool {
        self.manager().contains("helm")
    }

    pub fn is_argo(self) -> bool {
        self.manager().starts_with("argocd")
    }

    pub fn owns(self, path: &Path) -> bool {
        let below = path.segments().iter().fold(self.fields(), |fields, segment| match segment {
            Segment::Key(key) => &fields[format!("f:{key}")],
            _ => &Value::Null,
        });
        !below.is_null()
    }

    /// Whether it writes the whole manifest. Only such a manager owns the datacenter's name, which cannot be changed.
    pub fn writes_the_manifest(self, object: &Value) -> bool {
        // Helm 3 owns only what it changed of an object that it did not create.
        if self.is_helm() {
            return true;
        }
        if object["spec"]["datacenter"].is_null() {
            // An object of another kind has no such field to tell by.
            return self.is_server_side();
        }
        self.owns(&Path::of("spec.datacenter.name"))
    }

    fn is_same_manager(self, other: ManagedFields) -> bool {
        self.manager() == other.manager() && self.is_server_side() == other.is_server_side()
    }

    fn has(self, field: &OwnedField) -> bool {
        field.0.iter().try_fold(self.fields(), |fields, key| fields.get(key)).is_some_and(is_member)
    }
}

/// A node of a `fieldsV1` tree is owned itself if it has no children, or has the child `.`.
fn is_member(node: &Value) -> bool {
    node.as_object().is_some_and(|children| children.is_empty() || children.contains_key("."))
}

/// The keys that lead to one owned field in a `fieldsV1` tree.
#[derive(Clone, Debug, Default)]
struct OwnedField(Vec<String>);

impl OwnedField {
    fn all_in(tree: &Value) -> Vec<Self> {
        let mut fields = Vec::new();
        for (key, below) in tree.as_object().into_iter().flatten().filter(|(key, _)| *key != ".") {
            if is_member(below) {
                fields.push(Self(vec![key.clone()]));
            }
            for mut field in Self::all_in(below) {
                field.0.insert(0, key.clone());
                fields.push(field);
            }
        }
        fields
    }

    /// For an item of a list, the path of the list.
    fn path(&self) -> Path {
        self.0.iter().map_while(|key| key.strip_prefix("f:")).fold(Path::default(), Path::key)
    }

    fn add_to(&self, tree: &mut Value) {
        let mut node = tree;
        for (depth, key) in self.0.iter().enumerate() {
            let Value::Object(children) = node else { return };
            let is_new = !children.contains_key(key);
            node = children.entry(key).or_insert_with(|| Value::Object(Map::new()));
            let is_last = depth + 1 == self.0.len();
            // A node that is owned and has children must say so.
            let is_leaf = *node == json!({});
            if (is_last && !is_leaf) || (!is_last && is_leaf && !is_new) {
                node["."] = json!({});
            }
        }
    }
}

/// What decides who gets the fields that we wrote.
pub struct HandBack<'a> {
    /// The entries from before our first write. Empty if we created the object, or if they were not kept.
    pub earlier: &'a [Value],
    /// What we wrote. None if we went back to what was there.
    pub manifest: Option<&'a Value>,
    pub via: Via,
}

impl HandBack<'_> {
    /// The entries that gain a field of ours, each as it should become.
    ///
    /// A field of the manifest goes to the manifest's writer, as if that had written it. Any other goes back to whoever had
    /// it, or to nobody: a server-side writer that was given it would remove it in its next sync.
    pub fn heirs(&self, stored: &Value) -> Vec<Value> {
        let earlier = || self.earlier.iter().map(ManagedFields);
        let writer = self.writer(stored);
        let mut heirs: Vec<Value> = Vec::new();
        for field in entries(stored).filter(|entry| entry.is_ours()).flat_map(|ours| OwnedField::all_in(ours.fields()))
        {
            let owners: Vec<_> = match &writer {
                Some(writer) if self.is_the_writers(&field) => vec![ManagedFields(writer)],
                _ => earlier().filter(|entry| !entry.is_ours() && entry.has(&field)).collect(),
            };
            for owner in owners {
                let position =
                    heirs.iter().position(|heir| ManagedFields(heir).is_same_manager(owner)).unwrap_or_else(|| {
                        heirs.push(as_it_is_now(owner, stored));
                        heirs.len() - 1
                    });
                field.add_to(&mut heirs[position]["fieldsV1"]);
            }
        }
        heirs
    }

    /// A JSON patch that makes the hand-back, and changes nothing else. None if we own nothing.
    ///
    /// It tests the entries that it touches and no others, since the status has one that never rests.
    pub fn patch(&self, stored: &Value) -> Option<Value> {
        entries(stored).find(|entry| entry.is_ours())?;
        let heirs = self.heirs(stored);
        let mut operations = vec![json!({"op": "test", "path": "/metadata/uid", "value": stored["metadata"]["uid"]})];
        // From the last, so that a removal moves no entry that is still to come.
        for (index, entry) in stored.managed_fields().iter().enumerate().rev() {
            let is_an_heir = heirs.iter().any(|heir| ManagedFields(heir).is_same_manager(ManagedFields(entry)));
            if entry["subresource"].is_null() && (ManagedFields(entry).is_ours() || is_an_heir) {
                let path = format!("/metadata/managedFields/{index}");
                operations.push(json!({"op": "test", "path": path, "value": entry}));
                operations.push(json!({"op": "remove", "path": path}));
            }
        }
        operations.extend(
            heirs.into_iter().map(|heir| json!({"op": "add", "path": "/metadata/managedFields/-", "value": heir})),
        );
        Some(operations.into())
    }

    fn is_the_writers(&self, field: &OwnedField) -> bool {
        let path = field.path();
        // kubectl's annotation stands in no manifest, though an export has it.
        if last_applied_path().starts_with(&path) {
            return false;
        }
        self.manifest.is_some_and(|manifest| !path.get(manifest).is_null())
    }

    /// The entry of whoever wrote the whole manifest last, or else of whoever is to write it first.
    fn writer(&self, stored: &Value) -> Option<Value> {
        let known = self.earlier.iter().map(ManagedFields).chain(entries(stored));
        let writers = known.filter(|entry| !entry.is_ours() && entry.writes_the_manifest(stored));
        if let Some(latest) = writers.max_by_key(|entry| (entry.time(), entry.is_server_side())) {
            return Some(latest.0.clone());
        }
        let (manager, operation) = match (Tool::of(stored), self.via) {
            (Some(Tool::ArgoCd), Via::ClientSide) => ("argocd-controller", "Update"),
            (Some(Tool::ArgoCd), _) => ("argocd-controller", "Apply"),
            (Some(Tool::FluxKustomize), _) => ("kustomize-controller", "Apply"),
            (Some(Tool::FluxHelm), _) => ("helm-controller", "Apply"),
            (Some(Tool::Helm), _) | (_, Via::Helm) => ("helm", "Apply"),
            (_, Via::ServerSide) => (KUBECTL, "Apply"),
            // A client-side apply goes by its annotation, and fields that nobody owns conflict with nobody.
            (_, Via::ClientSide) => return None,
        };
        let mut entry = entries(stored).find(|entry| entry.is_ours())?.0.clone();
        entry["manager"] = manager.into();
        entry["operation"] = operation.into();
        Some(entry)
    }
}

/// A manager's present entry. One that lost all of its fields to us has none, and starts empty.
fn as_it_is_now(owner: ManagedFields, stored: &Value) -> Value {
    if let Some(present) = entries(stored).find(|entry| entry.is_same_manager(owner)) {
        return present.0.clone();
    }
    let mut entry = owner.0.clone();
    Path::of("fieldsV1").set(&mut entry, json!({}));
    entry
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::k8s::write::LAST_APPLIED;

    fn entry(manager: &str, operation: &str, fields: Value) -> Value {
        json!({"manager": manager, "operation": operation, "fieldsV1": fields})
    }

    fn deployer(more: Value) -> Value {
        let mut fields = json!({"f:spec": more});
        fields["f:spec"]["f:datacenter"] = json!({"f:name": {}});
        entry("deployer", "Apply", fields)
    }

    fn heirs(ours: Value, earlier: &[Value], manifest: Option<&Value>) -> Vec<Value> {
        let entries = [deployer(json!({})), entry(MANAGER, "Update", ours)];
        let stored = json!({"metadata": {"managedFields": entries}, "spec": {"datacenter": {"name": "dc"}}});
        HandBack { earlier, manifest, via: Via::ServerSide }.heirs(&stored)
    }

    #[test]
    fn the_writer_gets_the_fields_of_its_manifest_and_no_default() {
        let ours = json!({"f:spec": {"f:alternator": {".": {}, "f:port": {}, "f:servingCertificate": {}}}});
        let manifest = json!({"spec": {"alternator": {"port": 8000}}});
        assert_eq!(heirs(ours, &[], Some(&manifest)), [deployer(json!({"f:alternator": {".": {}, "f:port": {}}}))]);
    }

    #[test]
    fn going_back_returns_each_field_to_whoever_had_it() {
        let patcher = entry("kubectl-patch", "Update", json!({"f:spec": {"f:sysctls": {}}}));
        let earlier = [deployer(json!({"f:version": {}})), patcher.clone()];
        let ours = json!({"f:spec": {"f:repository": {}, "f:sysctls": {}, "f:version": {}}});
        assert_eq!(heirs(ours, &earlier, None), [patcher, earlier[0].clone()]);
    }

    #[test]
    fn kubectls_annotation_is_never_the_writers() {
        let annotations = json!({".": {}, format!("f:{LAST_APPLIED}"): {}});
        let ours = json!({"f:metadata": {"f:annotations": annotations}, "f:spec": {"f:version": {}}});
        let export = json!({"metadata": {"annotations": {LAST_APPLIED: "{}"}}, "spec": {"version": "1"}});
        assert_eq!(heirs(ours, &[], Some(&export)), [deployer(json!({"f:version": {}}))]);
    }
}
