//! The manifests that two sides come to, and what stops the gate because it has changed and cannot be told.

use std::collections::BTreeSet;

use serde_json::Value;

use super::changes::{self, Alteration, Counterparts, Role, Subject};
use super::charts::Charts;
use super::delivery::is_delivered;
use super::hindrance::Hindrance;
use super::outcome::{self, Manifests};
use super::pruning::{self, Lineage};
use super::release::{ChartRelease, is_release};
use super::side::{Deployed, GitOpsSide};
use super::{deletions, is_a_database};
use crate::k8s::kind::Kind;
use crate::k8s::write;
use crate::k8s::writer::Link;
use crate::manifest::Document;

/// What the current side is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Baseline {
    /// It is not in files, so nothing is known to be unchanged.
    Live,
    /// Files, which may hold more or less than the input.
    Files,
    /// Files, and what the input lacks is deleted.
    Pruned,
}

/// When to render what has not changed, which takes Helm and a network. A failure there is never an error.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Unchanged {
    Always,
    IfNothingElseIsPlanned,
    IfItsSurroundingsChange,
}

/// It stops the gate, unless `unsupported-kind` is allowed.
pub struct Unplannable {
    pub document: Document,
    pub why: String,
    /// The object is on the current side, but the fault is not.
    pub is_of_the_past: bool,
}

#[derive(Default)]
pub struct Comparison {
    pub current: Vec<Document>,
    pub desired: Vec<Document>,
    pub refusals: Vec<Unplannable>,
    pub warnings: BTreeSet<String>,
    /// Something may make a cluster and is left out, since it has not changed.
    pub has_unchanged: bool,
}

/// With `has_peers`, clusters are datacenters of one database, so that a change of one concerns the others.
pub fn compare(
    current: &GitOpsSide,
    desired: &GitOpsSide,
    baseline: Baseline,
    unchanged: Unchanged,
    has_peers: bool,
    charts: &Charts,
) -> Comparison {
    let mut all =
        Comparison { current: surroundings(current), desired: surroundings(desired), ..Comparison::default() };
    let pairs = changes::pairs(current, desired);
    // Plain manifests come first, and then what has changed, so that it is an unchanged twin which gives way.
    let (plain, delivered): (Vec<_>, Vec<_>) = pairs.iter().partition(|pair| pair.sides().all(is_plain));
    for pair in plain {
        all.current.extend(pair.old.iter().map(|old| old.object.document.clone()));
        all.desired.extend(pair.new.iter().map(|new| new.object.document.clone()));
    }
    let (changed, same): (Vec<_>, Vec<_>) = delivered.iter().copied().partition(|pair| pair.change.is_some());
    let mut outcomes = Vec::new();
    for pair in changed {
        match deletions::former_file(pair, current) {
            Some(file) => {
                all.refuse_pair(pair, format!("was in {file}, which is not compared; name that too, or use --current"))
            }
            None => outcomes.push((pair, all.outcome(pair, baseline, charts))),
        }
    }
    for (index, (pair, manifests)) in outcomes.iter().enumerate() {
        all.add_changed(pair, manifests, outcomes[..index].iter().map(|(_, earlier)| earlier));
    }
    for (pair, [old, _]) in &outcomes {
        if let Some(why) = deletions::reinstalled(old, outcomes.iter().map(|(_, [_, new])| new), &all.desired) {
            all.refuse_pair(pair, why);
        }
    }
    for (pair, manifests) in &outcomes {
        let handed_over = deletions::handed_over(pair, manifests, &outcomes, &all.desired, desired);
        let recreated = clusters(&manifests[1].documents).find_map(deletions::recreated);
        let recreated = recreated.map(|why| format!("is deleted and made anew at each sync, since the cluster {why}"));
        handed_over.into_iter().chain(recreated).for_each(|why| all.refuse_pair(pair, why));
    }
    for pair in &delivered {
        let is_whole = baseline == Baseline::Pruned || pair.sides().all(|own| own.role == Role::Release);
        if let Some(deployer) = deletions::dropped_by(pair).filter(|_| is_whole) {
            all.refuse_pair(pair, format!("is no longer deployed by {deployer}, which may delete it"));
        } else if let Some(deployer) = deletions::redirected_by(pair) {
            all.refuse_pair(pair, format!("is made anew elsewhere, since {deployer} has another destination"));
        } else if let Some((old, new)) = pair.old.as_ref().zip(pair.new.as_ref()) {
            let (before, after) = (Lineage::of(old.object), Lineage::of(new.object));
            let before = if baseline == Baseline::Pruned { before } else { before.no_longer_than(&after) };
            before.is_broken_by(Some(&after), desired).into_iter().for_each(|why| all.refuse_pair(pair, why));
        }
    }
    if baseline == Baseline::Pruned {
        let lost = pruning::lost_foundations(current, desired, &pairs).into_iter();
        all.refusals.extend(lost.map(|(old, why)| Unplannable { document: old.clone(), why, is_of_the_past: true }));
    }

    all.warnings.extend(operator_upgrades(current, desired));

    let (given, found): (Vec<_>, Vec<_>) = same.into_iter().partition(|pair| pair.sides().any(is_a_given_database));
    given.into_iter().for_each(|pair| all.add_unchanged(pair, charts));
    let is_wanted = match unchanged {
        Unchanged::Always => true,
        Unchanged::IfNothingElseIsPlanned if clusters(&all.desired).chain(clusters(&all.current)).next().is_none() => {
            true
        }
        _ => all.surroundings_change(baseline) || (has_peers && pairs.iter().any(|pair| pair.change.is_some())),
    };
    all.has_unchanged |= !found.is_empty();
    found.into_iter().filter(|_| is_wanted).for_each(|pair| all.add_unchanged(pair, charts));
    all
}

/// The input's own objects as their deployers would write them, with no chart rendered and no path followed out of it.
///
/// `written` are the clusters as their files have them.
pub fn as_delivered(side: &GitOpsSide, written: &[Document]) -> Comparison {
    let mut all = Comparison { desired: surroundings(side), ..Comparison::default() };
    for object in side.objects.iter().filter(|object| object.is_input && is_a_database(&object.document)) {
        let mut document = object.document.clone();
        let mut doubt = object.certain().err();
        let is_guessed = document.writer.as_ref().is_some_and(|writer| writer.link == Link::Guessed);
        let own = written
            .iter()
            .find(|own| is_guessed && own.location() == document.location() && own.name() == document.name());
        if let Some(own) = own.filter(|own| !is_the_same(own, &document)) {
            doubt = object.route.last().map(|hop| Hindrance::StrayPatch(hop.label.clone()));
            document.value.clone_from(&own.value);
        }
        if let Some(hindrance) = doubt {
            all.refuse(&document, format!("cannot be told as it is deployed: {hindrance}"));
        }
        all.warnings.extend(object.warnings.iter().map(|warning| about(&document, warning)));
        if object.route.is_empty() || !all.desired.iter().any(|other| is_the_same(other, &document)) {
            all.desired.push(document);
        }
    }
    all
}

impl Comparison {
    fn refuse(&mut self, document: &Document, why: String) {
        self.refusals.push(Unplannable { document: document.clone(), why, is_of_the_past: false });
    }

    fn refuse_pair(&mut self, pair: &Counterparts, why: String) {
        let subject = pair.sides().next();
        self.refusals.extend(subject.map(|own| Unplannable {
            document: own.object.document.clone(),
            why,
            is_of_the_past: pair.new.is_none(),
        }));
    }

    fn outcome(&mut self, pair: &Counterparts, baseline: Baseline, charts: &Charts) -> [Manifests; 2] {
        let is_exported = |new: &Manifests| {
            let mut own = clusters(&new.documents).peekable();
            own.peek().is_some()
                && own
                    .all(|own| self.current.iter().any(|old| old.may_be(own) && write::came_from_a_cluster(&old.value)))
        };
        let (hindrance, when) = match outcome::of(pair, charts) {
            [Ok(old), Ok(new)] => return [old, new],
            [_, Ok(new)] if is_exported(&new) => return [Manifests::default(), new],
            [_, Err(hindrance)] => (hindrance, ""),
            [Err(hindrance), _] => (hindrance, " as it was"),
        };
        let change = pair.change.as_ref().map(Alteration::to_string).unwrap_or_default();
        let why = match (pair.sides().any(|own| own.role == Role::Release), baseline) {
            (true, Baseline::Live) => format!("deploys the scylla chart, and cannot be rendered: {hindrance}"),
            (true, _) => format!("deploys the scylla chart, and {change}. It cannot be rendered{when}: {hindrance}"),
            (false, Baseline::Live) => format!("cannot be told as it is deployed: {hindrance}"),
            (false, _) => format!("cannot be told as it is deployed, and {change}: {hindrance}"),
        };
        self.refuse_pair(pair, why);
        outcome::as_written(pair)
    }

    /// `earlier` are those of the changed pairs that were added before it.
    fn add_changed<'m>(
        &mut self,
        pair: &Counterparts,
        manifests: &[Manifests; 2],
        mut earlier: impl Iterator<Item = &'m [Manifests; 2]>,
    ) {
        let [old, new] = manifests;
        for subject in pair.sides().take(1) {
            let warnings = new.warnings.iter().chain(&old.warnings);
            self.warnings.extend(warnings.map(|warning| about(&subject.object.document, warning)));
        }
        // Two environments may deploy one cluster. That makes one plan only if they make the same change.
        let is_another_change = |others: &[Manifests; 2]| {
            let is_the_same_side = |own: &Manifests, other: &Manifests| {
                clusters(&own.documents).all(|own| clusters(&other.documents).any(|other| is_the_same(own, other)))
            };
            !manifests
                .iter()
                .zip(others)
                .all(|(own, other)| is_the_same_side(own, other) && is_the_same_side(other, own))
        };
        let in_another = earlier.find_map(|others| {
            let twin = manifests.iter().zip(others).find_map(|(own, other)| twin(&own.documents, &other.documents));
            twin.filter(|_| is_another_change(others))
        });
        let beside =
            twin(&new.documents, &self.desired).filter(|(own, other)| !is_the_same(own, other) && !is_delivered(other));
        if let Some((own, other)) = in_another.or(beside) {
            let (kind, name, place) = (own.kind(), own.name(), other.location());
            self.refuse_pair(
                pair,
                format!("makes {kind} {name}, which is also at {place}; plan each environment on its own"),
            );
        }
        self.add(old, new);
    }

    /// An export or a manifest that is there already tells more than what we make of its deployer.
    fn add(&mut self, old: &Manifests, new: &Manifests) {
        for (side, more) in [(&mut self.current, old), (&mut self.desired, new)] {
            let is_new = |own: &&Document| !is_a_database(own) || !side.iter().any(|other| other.may_be(own));
            let more: Vec<_> = more.documents.iter().filter(is_new).cloned().collect();
            side.extend(more);
        }
    }

    fn add_unchanged(&mut self, pair: &Counterparts, charts: &Charts) {
        let [old, new] = match outcome::of(pair, charts) {
            [Ok(old), Ok(new)] => [old, new],
            [_, Err(why)] if why.may_hide_a_change() => {
                let warning = format!("it is taken to be unchanged, though {why}");
                self.warnings.extend(pair.new.iter().map(|new| about(&new.object.document, &warning)));
                outcome::as_written(pair)
            }
            _ => outcome::as_written(pair),
        };
        if twin(&new.documents, &self.desired).is_none() {
            self.add(&old, &new);
        }
        self.has_unchanged = true;
    }

    /// Whether an unchanged cluster has a part in the plan all the same.
    fn surroundings_change(&self, baseline: Baseline) -> bool {
        let configuration = |side: &[Document]| -> Vec<Value> {
            let data = side.iter().filter(|own| own.kind() == "ConfigMap").map(|own| &own.value["data"]);
            data.filter(|data| data["scylla.yaml"].is_string() || data["cassandra-rackdc.properties"].is_string())
                .cloned()
                .collect()
        };
        let would_be_pruned =
            |old: &Document| write::came_from_a_cluster(&old.value) && !self.desired.iter().any(|new| new.may_be(old));
        configuration(&self.current) != configuration(&self.desired)
            || (baseline == Baseline::Pruned && clusters(&self.current).any(would_be_pruned))
    }
}

/// The operator's chart makes no cluster and is not rendered, but its image is in every pod.
fn operator_upgrades(current: &GitOpsSide, desired: &GitOpsSide) -> Vec<String> {
    const WARNING: &str = "another version of the operator restarts every cluster, and is not planned here; plan it with --to-operator-version, and run `kubectl scylla hold -A` first";
    fn versions(side: &GitOpsSide) -> Vec<(&Document, Value)> {
        let releases = side.objects.iter().filter(|object| is_release(&object.document));
        releases.filter_map(|own| Some((&own.document, ChartRelease::new(own, side).operator_version()?))).collect()
    }
    let before = versions(current);
    let is_new = |(release, version): &(&Document, Value)| {
        let mut earlier = before.iter().filter(|(old, _)| old.may_be(release)).peekable();
        earlier.peek().is_some() && earlier.all(|(_, old)| old != version)
    };
    versions(desired).into_iter().filter(is_new).map(|(release, _)| about(release, WARNING)).collect()
}

fn is_a_given_database(subject: &Subject) -> bool {
    subject.role == Role::Database && subject.object.is_input
}

fn is_plain(subject: &Subject) -> bool {
    is_a_given_database(subject) && subject.object.route.is_empty() && subject.object.doubt.is_none()
}

fn clusters(documents: &[Document]) -> impl Iterator<Item = &Document> {
    documents.iter().filter(|document| is_a_database(document))
}

/// A database of the first that the second has too.
fn twin<'d>(documents: &'d [Document], others: &'d [Document]) -> Option<(&'d Document, &'d Document)> {
    clusters(documents).find_map(|own| Some((own, others.iter().find(|other| other.may_be(own))?)))
}

fn is_the_same(one: &Document, other: &Document) -> bool {
    one.may_be(other) && write::user_part(&one.value) == write::user_part(&other.value)
}

fn about(document: &Document, warning: &str) -> String {
    format!("{}: {} {}: {warning}", document.location(), document.kind(), document.name())
}

/// All but the databases. Of what was only followed, the ConfigMaps, which pods may read.
fn surroundings(side: &GitOpsSide) -> Vec<Document> {
    let is_read =
        |object: &Deployed| Kind::of(&object.document.value) == Some(Kind::ConfigMap) && object.doubt.is_none();
    let others =
        side.objects.iter().filter(|object| !is_a_database(&object.document) && (object.is_input || is_read(object)));
    let mut documents = Vec::<Document>::new();
    for object in others {
        // Two environments may deploy one file.
        if object.route.is_empty() || !documents.iter().any(|other| other.value == object.document.value) {
            documents.push(object.document.clone());
        }
    }
    documents
}
