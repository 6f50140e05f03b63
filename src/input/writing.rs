//! How a manifest is written, and what its writer adds to it. The flags tell first, then the object, then its deployer.

use serde_json::Value;

use crate::k8s::meta::Id;
use crate::k8s::write::{self, LAST_APPLIED, Via};
use crate::k8s::writer::{Link, Writer};
use crate::manifest::Document;
use crate::model::assumption::{Assumption, AssumptionId};
use crate::model::settings::Settings;
use crate::operator::release::{Behaviour, Release};
use crate::util::json::Lenient;

/// Both sides with the marks of their writers, where those can be compared.
pub fn marked(id: &Id, mut manifest: Document, current: Option<&Document>) -> (Document, Option<Document>) {
    let Some(mut current) = current.cloned() else { return (manifest, None) };
    let known = |document: &Document| document.writer.clone().filter(|writer| writer.link != Link::Guessed);
    match (known(&current), known(&manifest)) {
        (_, Some(writer)) if write::came_from_a_cluster(&current.value) => {
            writer.mark(&mut manifest.value, id, &current.value)
        }
        (Some(former), Some(writer)) if former.tool != writer.tool || !former.is_named_as(&writer) => {
            former.mark(&mut current.value, id, &Value::Null);
            writer.mark(&mut manifest.value, id, &Value::Null);
        }
        _ => {}
    }
    (manifest, Some(current))
}

/// The way of the deployer at hand, unless the object shows better.
fn of_writer(writer: &Writer, stored: Option<&Value>) -> Option<Via> {
    let via = writer.via?;
    match stored.and_then(Via::read_off) {
        None => Some(via),
        // The annotation that its next write adds restarts pods. One that is there already may not stay as it is.
        Some(shown) => (shown == via || (via == Via::ClientSide && writer.link != Link::Guessed)).then_some(via),
    }
}

pub fn via(
    stored: Option<&Value>,
    manifest: &Document,
    settings: &Settings,
    release: Release,
    assumptions: &mut Vec<Assumption>,
) -> Via {
    if settings.via.is_none()
        && let Some(writer) = &manifest.writer
        && let Some(via) = of_writer(writer, stored)
    {
        let how = match via {
            Via::ClientSide => "client-side",
            Via::ServerSide => "server-side",
            Via::Helm => "with Helm",
        };
        let doubt =
            if writer.link == Link::Guessed { ", whose folder is not at hand and is taken to hold it" } else { "" };
        let note = format!("Written {how} by {}{doubt} (set it with --via).", writer.describe());
        assumptions.push(Assumption::new(AssumptionId::WriteMethod, note));
        return via;
    }
    if stored.is_none()
        && settings.via.is_none()
        && let Some(via) = Via::named_by(&manifest.value)
    {
        let note = "Written as by the tool whose metadata the manifest has, and not client-side (set it with --via).";
        assumptions.push(Assumption::new(AssumptionId::WriteMethod, note));
        return via;
    }
    let (via, note) = match (settings.via, stored.and_then(Via::read_off)) {
        (Some(Via::ServerSide), Some(Via::ClientSide)) if stored.and_then(write::server_side_manager).is_none() => (
            Via::ServerSide,
            Assumption::new(
                AssumptionId::FieldManager,
                "The field manager is `kubectl`: only under that name does a server-side apply rewrite the last-applied annotation.",
            ),
        ),
        (Some(via), _) | (None, Some(via @ (Via::ClientSide | Via::Helm))) => return via,
        (None, Some(Via::ServerSide)) if stored.is_some_and(|stored| stored.annotation(LAST_APPLIED).is_some()) => {
            return Via::ServerSide;
        }
        (None, Some(Via::ServerSide)) => (
            Via::ServerSide,
            Assumption::new(
                AssumptionId::WriteMethod,
                "Written server-side, since the object has no last-applied annotation (set it with --via).",
            ),
        ),
        (None, None) => (
            Via::ClientSide,
            Assumption::new(
                AssumptionId::WriteMethod,
                "Written client-side, as kubectl and Argo CD do by default (set it with --via).",
            ),
        ),
    };
    if release.does(Behaviour::InheritsMetadata) || settings.via.is_none() {
        assumptions.push(note);
    }
    via
}
