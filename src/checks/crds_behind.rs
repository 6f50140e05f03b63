//! CRDs that are older than the operator.

use serde_json::Value;

use super::needs::{Outlook, Wanted};
use super::{Check, Context};
use crate::k8s::kind::Kind;
use crate::model::finding::{Finding, FindingKind, Severity};
use crate::operator::fields::{self, Field};
use crate::operator::names::CLUSTER_DEFINITION;
use crate::operator::release::{OLDEST, Release};
use crate::util::json::Lenient;

pub const CRDS_BEHIND: FindingKind = FindingKind {
    id: "crds-behind",
    severity: Severity::Warning,
    meaning: "The ScyllaCluster CRD is older than the operator. Helm never upgrades CRDs.",
    advice: "Apply the CRDs of each release with `kubectl apply --server-side`, before its operator.",
};

pub const CHECK: Check = Check { defines: &[CRDS_BEHIND], needs, run: &[definitions] };

fn needs(outlook: &Outlook) -> Vec<Wanted> {
    if outlook.transition.leaving.is_some() {
        vec![Wanted::One(Kind::CustomResourceDefinition, CLUSTER_DEFINITION.into())]
    } else {
        Vec::new()
    }
}

fn definitions(context: &Context) -> Vec<Finding> {
    let (Some(from), to) = (context.input.leaving, context.release()) else { return Vec::new() };
    let written = context.written(Kind::CustomResourceDefinition, CLUSTER_DEFINITION);
    let Some(definition) = written.or(context.existing(Kind::CustomResourceDefinition, CLUSTER_DEFINITION)) else {
        return Vec::new();
    };
    let mut lacking = Vec::new();
    let schema = &definition["spec"]["versions"].named("v1")["schema"]["openAPIV3Schema"];
    collect_lacking(fields::ROOT, schema, "", &mut lacking);
    lacking.retain(|(since, _)| *since <= to);
    lacking.sort();
    let Some((since, field)) = lacking.first() else { return Vec::new() };
    let message = format!(
        "The ScyllaCluster CRD lacks {field}, so it is from before operator {}. Helm does not upgrade CRDs.",
        since.minor_name()
    );
    let remedy = format!(
        "Apply all CRDs of operator {} with `kubectl apply --server-side` before the operator.",
        to.minor_name()
    );
    // The CRDs of the release that is left are what one expects to find, until the upgrade begins.
    vec![Finding::new(CRDS_BEHIND, message, remedy).info_unless(*since <= from || written.is_some())]
}

/// The fields that a schema does not serve, each with the release that brought it.
fn collect_lacking(fields: &[Field], schema: &Value, parent: &str, lacking: &mut Vec<(Release, String)>) {
    let schema = schema.get("items").unwrap_or(schema);
    if schema["x-kubernetes-preserve-unknown-fields"] == true || !schema["properties"].is_object() {
        return;
    }
    for field in fields {
        let path = format!("{parent}{}", field.name);
        match schema["properties"].get(field.name) {
            Some(below) => collect_lacking(field.shape.fields(), below, &format!("{path}."), lacking),
            None if field.since > OLDEST => lacking.push((field.since, path)),
            None => {}
        }
    }
}
