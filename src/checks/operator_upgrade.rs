//! What can go wrong with an upgrade of the operator, besides the restarts.

use serde_json::Value;

use super::Context;
use crate::finding::{Finding, FindingId, Severity};
use crate::json::Lenient;
use crate::object::path::Path;
use crate::operator::admission::{self, Rejection};
use crate::operator::fields::{self, Field};
use crate::operator::release::{Behaviour, OLDEST, Release};
use crate::snapshot::inventory::Kind;
use crate::{snapshot, words};

pub const CLUSTER_DEFINITION: &str = "scyllaclusters.scylla.scylladb.com";

pub fn path(context: &Context) -> Vec<Finding> {
    let (from, to) = (context.former_release(), context.release());
    let finding = |message: String, remedy: String| Finding::new(FindingId::OperatorUpgradePath, message, remedy);
    let unsupported = if (to.major, to.minor) < (from.major, from.minor) {
        Some(finding(
            format!("Going back from operator {from} to {to} is not supported."),
            format!("Stay on {}.", from.minor_name()),
        ))
    } else if to.major == from.major && to.minor - from.minor > 1 {
        let skipped = (from.minor + 1..to.minor).take(100).map(|minor| Release { minor, ..to }.minor_name());
        Some(finding(
            format!(
                "Going from operator {from} to {to} skips {}. Only one minor at a time is supported.",
                words::list(skipped)
            ),
            format!(
                "Upgrade to {} first, and let every cluster finish rolling before the next minor.",
                Release { minor: from.minor + 1, ..from }.minor_name()
            ),
        ))
    } else {
        None
    };
    let gains = |behaviour| to.does(behaviour) && !from.does(behaviour);
    let manager = gains(Behaviour::EmbedsManagerController).then(|| {
        finding(
            format!("Operator {} has the controller for ScyllaDB Manager built in.", to.minor_name()),
            "If ScyllaDB Manager is installed, first delete its Deployment scylla-manager-controller.".into(),
        )
        .with_severity(Severity::Info)
    });
    unsupported.into_iter().chain(manager).collect()
}

/// The stored object is not checked again until its next update, which then fails whatever it is about.
pub fn refused_specs(context: &Context) -> Vec<Finding> {
    let (Some(from), to) = (context.subject.leaving, context.release()) else { return Vec::new() };
    let known = admission::review(None, context.desired(), from);
    let new = admission::review(None, context.desired(), to).into_iter();
    let finding = |Rejection { path, complaint, remedy, .. }: Rejection| {
        let is_task_name = path.last_key() == Some("name")
            && ["spec.repairs", "spec.backups"].iter().any(|tasks| path.starts_with(&Path::of(tasks)));
        let (id, consequence) = match is_task_name && to.does(Behaviour::ChecksTaskNamesAtStart) {
            true => (FindingId::OperatorUpgradePath, "does not start, for any cluster, while"),
            false => (FindingId::Rejected, "refuses every update of this cluster while"),
        };
        let message = format!("{path} {complaint} Operator {to} {consequence} that is so.");
        Finding::new(id, message, format!("{remedy} Do that before the upgrade.")).at(path)
    };
    new.filter(|rejection| known.iter().all(|known| known.path != rejection.path)).map(finding).collect()
}

pub fn definitions(context: &Context) -> Vec<Finding> {
    let (Some(from), to) = (context.subject.leaving, context.release()) else { return Vec::new() };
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
    vec![Finding::new(FindingId::CrdsBehind, message, remedy).info_unless(*since <= from || written.is_some())]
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

pub fn floating_tag(context: &Context) -> Vec<Finding> {
    let container = context.subject.leaving.and_then(|_| snapshot::operator_container(&context.world.current));
    let Some(image) = container.and_then(|container| container["image"].as_str()) else { return Vec::new() };
    let tag = image.rsplit('/').next().and_then(|name| name.split_once(':')).map_or("latest", |(_, tag)| tag);
    let (severity, reach) = match tag {
        _ if image.contains('@') => return Vec::new(),
        "latest" => (Severity::Warning, "any release, with no regard for the upgrade path or the CRDs"),
        _ if tag.parse::<Release>().is_ok() && tag.matches('.').count() == 1 => (Severity::Info, "a later patch"),
        _ => return Vec::new(),
    };
    let message = format!("The operator runs {image}, whose tag moves: a restart of its pod may bring {reach}.");
    let remedy = format!("Pin the image to {} or to its digest.", context.release());
    vec![Finding::new(FindingId::FloatingTag, message, remedy).with_severity(severity)]
}
