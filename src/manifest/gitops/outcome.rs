//! What one pair of objects comes to: the manifests of each side, or why they cannot be told.

use serde_json::{Value, json};

use super::changes::{Counterparts, Role, Subject};
use super::charts::{Charts, StandIn};
use super::hindrance::Hindrance;
use super::ingredients::Ingredients;
use super::recipe::{self, Recipe, Rendering};
use super::release::{ChartRelease, is_helm_release, is_release};
use super::side::Deployed;
use super::{argo, flux, is_a_database};
use crate::manifest::Document;
use crate::util::json::Lenient;

#[derive(Default)]
pub(super) struct Manifests {
    pub documents: Vec<Document>,
    pub warnings: Vec<String>,
    /// What must stay the same for its tool to change the objects where they are, and not make them anew.
    pub installation: Value,
}

/// The current side's, and the desired side's.
pub(super) fn of(pair: &Counterparts, charts: &Charts) -> [Result<Manifests, Hindrance>; 2] {
    let sides = [&pair.old, &pair.new];
    let recipes = sides.map(|subject| match subject {
        Some(subject) if subject.role == Role::Release && subject.may_make_a_cluster() => {
            recipe::recipes(subject.object, subject.side)
        }
        _ => Ok(Vec::new()),
    });
    [0, 1].map(|index| {
        let Some(subject) = sides[index] else { return Ok(Manifests::default()) };
        let document = subject.object.certain()?;
        let mut manifests = Manifests { warnings: subject.object.warnings.clone(), ..Manifests::default() };
        if subject.role != Role::Release {
            manifests.documents.push(document.clone());
            return Ok(manifests);
        }
        let own = recipes[index].as_ref().map_err(Hindrance::clone)?;
        if own.iter().any(reads_the_repository)
            && sides[1 - index].as_ref().is_some_and(|other| pins(other) != pins(subject))
        {
            return Err(Hindrance::Repinned);
        }
        let mut rendering = Rendering::default();
        for recipe in own {
            let is_unchanged =
                recipes[1 - index].iter().flatten().any(|other| other.chart.is_the_same_as(&recipe.chart));
            let stand_in = match sides[1 - index] {
                Some(_) if is_unchanged => StandIn::Allowed,
                Some(_) => StandIn::Refused,
                // What is being removed needs only its names, and a range is whatever the user says that it comes to.
                None if index == 0 || !recipe.chart.has_an_exact_version() => StandIn::Allowed,
                None => StandIn::IfUnversioned,
            };
            recipe.render(subject.object, subject.side, charts, stand_in, &mut rendering)?;
        }
        let makes_a_cluster = |made: &Document| {
            is_release(made) && Ingredients::of(&Deployed::new(made.clone(), false), subject.side).may_make_a_cluster()
        };
        if rendering.documents.iter().any(makes_a_cluster) {
            return Err(Hindrance::NotRendered("a release that another's chart makes"));
        }
        manifests.installation = match is_helm_release(document) {
            true => flux::installation(document, &rendering.charts.concat()),
            false => argo::destination(&document.value["spec"]),
        };
        manifests.warnings.extend(rendering.warnings);
        manifests.documents = rendering.documents;
        Ok(manifests)
    })
}

fn reads_the_repository(recipe: &Recipe) -> bool {
    recipe.chart.is_here() || recipe.defaults.iter().chain(&recipe.values).any(|own| own.file().is_some())
}

/// The revisions at which a release's files are read. We have them only at the two that are compared.
fn pins(subject: &Subject) -> Value {
    if !is_helm_release(&subject.object.document) {
        return argo::pins(subject.object.spec());
    }
    let origins = ChartRelease::new(subject.object, subject.side).origins;
    let of_files = origins.iter().filter(|origin| matches!(origin.document.kind(), "GitRepository" | "Bucket"));
    of_files.map(|origin| json!([origin.spec()["url"], origin.spec()["ref"]])).collect()
}

/// For a pair that is passed over: a cluster of the input is still planned as far as its own file tells it.
pub(super) fn as_written(pair: &Counterparts) -> [Manifests; 2] {
    let is_plannable = |subject: &Subject| {
        let racks = subject.object.spec()["datacenter"]["racks"].items();
        is_a_database(&subject.object.document)
            && subject.object.is_input
            && racks.iter().all(|rack| !rack["members"].is_string())
    };
    let are_plannable = pair.sides().all(is_plannable);
    [&pair.old, &pair.new].map(|subject| Manifests {
        documents: subject.iter().filter(|_| are_plannable).map(|subject| subject.object.document.clone()).collect(),
        ..Manifests::default()
    })
}
