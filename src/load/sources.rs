//! Pairs the desired clusters with the current ones, from files or from the live cluster.
//!
//! The objects come first, since they tell what else to ask for. Only when all of that is in is a [`PlanInput`] built.

use std::collections::{BTreeMap, BTreeSet};

use futures::{StreamExt, stream};

use super::backlog::{self, Backlog};
use super::configuration::{Configuration, Datacenters};
use super::current::{Current, Provenance};
use super::gitops::Releases;
use super::pairing::{self, Namespace};
use super::sorting::{self, Sorted};
use super::{LoadError, extras, node_exporter, operator_config, probe, survey};
use crate::client::api::Api;
use crate::client::connection::Connection;
use crate::client::contexts::Contexts;
use crate::input::answers::ScyllaAnswer;
use crate::input::evidence::{Evidence, Notes};
use crate::input::plan_input::PlanInput;
use crate::input::surroundings::Surroundings;
use crate::input::transition::Transition;
use crate::k8s::inventory::Inventory;
use crate::k8s::kind::Kind;
use crate::k8s::meta::Id;
use crate::k8s::path::Path;
use crate::k8s::write;
use crate::manifest::Document;
use crate::model::assumption::{Assumption, AssumptionId};
use crate::model::target;
use crate::observe;
use crate::operator::names::journal_name;
use crate::plan::operator_config::ConfigInput;
use crate::util::json::Lenient;

/// The clusters to plan, and the objects around them.
#[derive(Default)]
pub struct Loaded {
    pub inputs: Vec<PlanInput>,
    /// Further clusters of the input, if they are many.
    pub backlog: Option<Backlog>,
    /// The current clusters that the input lacks, if those are pruned.
    pub removed: Vec<PlanInput>,
    /// The members of a planned cluster's database that the input leaves alone.
    pub bystanders: Vec<PlanInput>,
    pub operator_configs: Vec<ConfigInput>,
    pub surroundings: Surroundings,
    /// A release that may make a cluster was passed over, since it has not changed.
    pub has_unchanged: bool,
}

impl Loaded {
    /// The client that it was read through.
    pub async fn api(&self, contexts: &Contexts<'_>) -> Result<Api, LoadError> {
        Ok(contexts.api(self.surroundings.context.as_ref().unwrap_or(&contexts.own.context)).await?)
    }

    pub fn is_empty(&self) -> bool {
        self.inputs.is_empty() && self.removed.is_empty() && self.operator_configs.is_empty()
    }
}

/// A cluster on its way to being a [`PlanInput`], with the evidence so far.
pub(super) type Draft<'a> = (Transition, Evidence<'a>);

/// What becomes of a current cluster that the input lacks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Absent {
    Kept,
    Pruned,
}

pub fn namespace(connection: &Connection, default: &str) -> Namespace {
    connection.namespace.clone().map_or_else(|| Namespace::Default(default.to_owned()), Namespace::Chosen)
}

/// Nothing here touches a network. `scope` has the namespaces that the rest of the input writes to.
pub fn offline(
    desired: Sorted,
    Current { documents, nodetool, provenance }: Current,
    absent: Absent,
    scope: &BTreeSet<String>,
    connection: &Connection,
    configuration: &Configuration,
) -> Result<Loaded, LoadError> {
    let current = sorting::sort(documents)?;
    let namespace = namespace(connection, "default");
    let mut clusters = pairing::identify(desired.clusters, &current.clusters, &namespace)?;
    let stored = pairing::identify_current(current.clusters, &clusters, &namespace)?;
    let scope = scope | &pairing::namespaces(&clusters, &desired.others, &namespace);
    let has_past = matches!(provenance, Provenance::Revision { .. });
    let releases = Releases::of(&clusters);
    // An export holds clusters that are none of this input's business. An old manifest does not, whatever it began as.
    let is_pruned = |id: &Id, document: &Document| {
        let is_export = !has_past && write::came_from_a_cluster(&document.value);
        (absent == Absent::Pruned && (!is_export || scope.is_empty() || scope.contains(&id.namespace)))
            || releases.delete(document)
    };
    let around = [current.others, current.operator_configs].concat();
    let surroundings = Surroundings {
        has_past,
        ..surroundings_in_files(around, &stored, desired.others, &clusters, &namespace, configuration)
    };
    let (at_hand, removed) = pair(&clusters, &stored, is_pruned, &surroundings.current, configuration)?;
    let later = match nodetool.is_empty() && desired.operator_configs.is_empty() {
        true => backlog::set_aside(&mut clusters, &at_hand, configuration),
        false => Vec::new(),
    };
    let drafts = drafts(clusters, &stored, &surroundings.current, &at_hand, configuration)?;
    let operator_configs = operator_configs(desired.operator_configs, &surroundings.current, configuration)?;
    let drafts =
        node_exporter::with_those_reached(drafts, &operator_configs, &stored, &surroundings.current, configuration)?;
    let input = |(transition, evidence): Draft| {
        let notes = evidence.notes.and(provenance.notes(&transition, &stored));
        PlanInput::new(
            transition,
            Evidence { notes, scylladb: ScyllaAnswer::Given(&nodetool), ..evidence },
            &surroundings.current,
        )
    };
    let inputs = drafts.into_iter().map(input).collect();
    let backlog = (!later.is_empty()).then_some(Backlog { clusters: later, stored, provenance, at_hand });
    Ok(Loaded { inputs, backlog, removed, operator_configs, surroundings, ..Loaded::default() })
}

/// The clusters in files, with no change to their manifests.
pub fn offline_as_they_are(
    Current { documents, nodetool, .. }: Current,
    connection: &Connection,
    configuration: &Configuration,
) -> Result<Loaded, LoadError> {
    let current = sorting::sort(documents)?;
    let namespace = namespace(connection, "default");
    let stored = pairing::identify_current(current.clusters, &[], &namespace)?;
    let is_chosen = |id: &Id| connection.namespace.as_ref().is_none_or(|chosen| *chosen == id.namespace);
    let clusters: Vec<_> = stored.clone().into_iter().filter(|(id, _)| is_chosen(id)).collect();
    let surroundings = surroundings_in_files(current.others, &stored, Vec::new(), &clusters, &namespace, configuration);
    let input = |(transition, evidence): Draft| {
        PlanInput::new(
            transition,
            Evidence { scylladb: ScyllaAnswer::Given(&nodetool), ..evidence },
            &surroundings.current,
        )
    };
    let inputs = as_they_are(clusters, &surroundings.current, configuration)?.into_iter().map(input).collect();
    Ok(Loaded { inputs, surroundings, ..Loaded::default() })
}

pub async fn live(
    desired: Sorted,
    absent: Absent,
    scope: &BTreeSet<String>,
    api: &Api,
    connection: &Connection,
    configuration: &Configuration,
) -> Result<Loaded, LoadError> {
    let namespace = namespace(connection, &api.namespace);
    let clusters = pairing::identify(desired.clusters, &[], &namespace)?;
    let mut ids: BTreeSet<_> = clusters.iter().map(|(id, _)| id.clone()).collect();
    if absent == Absent::Pruned {
        let mut scope = scope | &pairing::namespaces(&clusters, &desired.others, &namespace);
        scope.extend(scope.is_empty().then(|| api.namespace.clone()));
        for namespace in scope {
            ids.extend(survey::cluster_ids(api, &namespace).await?);
        }
    }
    let releases = Releases::of(&clusters);
    for namespace in &releases.namespaces {
        ids.extend(survey::cluster_ids(api, namespace).await?);
    }
    let input = pairing::index(desired.others.into_iter().map(|document| document.value), &clusters, &namespace);
    let mut objects = live_objects(api, &ids, configuration).await?;
    if !desired.operator_configs.is_empty() {
        operator_config::read_into(&mut objects, api).await?;
    }
    let mut fleet = BTreeSet::new();
    let unconfirmed = operator_configs(desired.operator_configs.clone(), &objects, configuration)?;
    if unconfirmed.iter().any(|config| config.node_exporter_change().is_some()) {
        fleet.extend(survey::cluster_ids(api, "").await?);
        objects = live_objects(api, &(&ids | &fleet), configuration).await?;
        operator_config::read_into(&mut objects, api).await?;
    }
    let documents =
        |ids: BTreeSet<Id>| ids.into_iter().filter_map(|id| Some((id.clone(), stored(&objects, &id)?))).collect();
    let (current, fleet) = (documents(ids), documents(fleet));
    let is_pruned = |_: &Id, stored: &Document| absent == Absent::Pruned || releases.delete(stored);
    let (at_hand, removed) = pair(&clusters, &current, is_pruned, &objects, configuration)?;
    let drafts = drafts(clusters, &current, &objects, &at_hand, configuration)?;
    let mut configs = Vec::new();
    for config in operator_configs(desired.operator_configs, &objects, configuration)? {
        let dry_run = operator_config::dry_run(api, &config).await;
        configs.push(config.with_dry_run(dry_run));
    }
    let drafts = node_exporter::with_those_reached(drafts, &configs, &fleet, &objects, configuration)?;
    Ok(Loaded { removed, operator_configs: configs, ..ask_the_rest(drafts, objects, input, api, configuration).await? })
}

/// These live clusters, with no change to their manifests.
pub async fn live_as_they_are(
    api: &Api,
    ids: BTreeSet<Id>,
    configuration: &Configuration,
) -> Result<Loaded, LoadError> {
    let objects = live_objects(api, &ids, configuration).await?;
    let with_document = |id: Id| match stored(&objects, &id) {
        Some(document) => Ok((id, document)),
        None if objects.get(Kind::ConfigMap, &id.namespace, &journal_name(&id)).is_some() => Err(only_a_journal(&id)),
        None => Err(LoadError::Usage(format!("there is no ScyllaCluster {id}"))),
    };
    let clusters = ids.into_iter().map(with_document).collect::<Result<_, _>>()?;
    let drafts = as_they_are(clusters, &objects, configuration)?;
    ask_the_rest(drafts, objects, Inventory::default(), api, configuration).await
}

pub fn only_a_journal(id: &Id) -> LoadError {
    let resume = target::command("apply --safe --resume", id);
    LoadError::Usage(format!("there is no ScyllaCluster {id}, but it has an unfinished apply; go on with `{resume}`"))
}

/// Makes the dry runs, reads what only some plans need, and asks ScyllaDB. Then it builds the planner's input.
async fn ask_the_rest(
    drafts: Vec<Draft<'_>>,
    mut current: Inventory,
    input: Inventory,
    api: &Api,
    configuration: &Configuration,
) -> Result<Loaded, LoadError> {
    let (transitions, evidence): (Vec<_>, Vec<_>) = drafts.into_iter().unzip();
    let dry_run = async |transition: &Transition| {
        let is_written = !transition.before.exists || transition.desired != transition.before.cluster;
        if is_written { Some(survey::dry_run(api, transition).await) } else { None }
    };
    let dry_runs: Vec<_> = stream::iter(&transitions).map(dry_run).buffered(survey::CONCURRENCY).collect().await;
    let unread_extras = extras::read_into(&mut current, api, &transitions, &input, configuration).await;
    let answers = if configuration.probes() {
        probe::survey_all(
            api,
            transitions.iter().map(|transition| &transition.before).collect(),
            &current,
            configuration.elsewhere(),
        )
        .await
    } else {
        transitions.iter().map(|_| ScyllaAnswer::Waived).collect()
    };

    for (transition, answer) in transitions.iter().zip(&answers) {
        refuse_outsiders(transition, answer, api)?;
    }

    let surroundings = Surroundings {
        context: Some(api.context.clone()),
        read_at: Some(jiff::Timestamp::now()),
        current,
        input,
        databases: configuration.databases(),
        has_past: false,
        runners: BTreeMap::new(),
    };
    let mut inputs = Vec::new();
    let asked = dry_runs.into_iter().zip(unread_extras).zip(answers);
    for ((transition, evidence), ((dry_run, unread_extras), scylladb)) in
        transitions.into_iter().zip(evidence).zip(asked)
    {
        inputs.push(PlanInput::new(
            transition,
            Evidence { dry_run, unread_extras, scylladb, ..evidence },
            &surroundings.current,
        ));
    }
    Ok(Loaded { inputs, surroundings, ..Loaded::default() })
}

/// Names and uids cannot tell a context that leads to another database's datacenter, but the nodes can.
fn refuse_outsiders(transition: &Transition, answer: &ScyllaAnswer, api: &Api) -> Result<(), LoadError> {
    let ScyllaAnswer::Seen(survey) = answer else { return Ok(()) };
    let Some(outsider) = survey.gossip_view.outsiders.first() else { return Ok(()) };
    Err(LoadError::Usage(format!(
        "the nodes of {} in the context {} know no node of datacenter {outsider}: one of the contexts leads to another \
         database, or a datacenter has not joined (--no-probe does not ask)",
        transition.id(),
        api.context
    )))
}

/// The live ScyllaCluster as a document.
fn stored(objects: &Inventory, id: &Id) -> Option<Document> {
    let object = objects.get(Kind::ScyllaCluster, &id.namespace, &id.name)?;
    Some(Document::new(object.clone(), &format!("the live ScyllaCluster {id}")))
}

/// The objects of these clusters, and of those that are said to be in one database with them.
async fn live_objects(api: &Api, ids: &BTreeSet<Id>, configuration: &Configuration) -> Result<Inventory, LoadError> {
    let peers: Vec<_> = ids.iter().flat_map(|id| configuration.peers_of(id)).collect();
    Ok(survey::survey(api, &Vec::from_iter(ids.iter().cloned()), &peers).await?)
}

fn surroundings_in_files(
    around_current: Vec<Document>,
    stored: &BTreeMap<Id, Document>,
    around_desired: Vec<Document>,
    clusters: &[(Id, Document)],
    namespace: &Namespace,
    configuration: &Configuration,
) -> Surroundings {
    let in_their_namespaces = stored.iter().map(|(id, document)| {
        let mut object = document.value.clone();
        Path::of("metadata.namespace").set(&mut object, id.namespace.as_str().into());
        object
    });
    let current = around_current.into_iter().map(|document| document.value).chain(in_their_namespaces);
    Surroundings {
        context: None,
        read_at: None,
        current: pairing::index(current, clusters, namespace),
        input: pairing::index(around_desired.into_iter().map(|document| document.value), clusters, namespace),
        databases: configuration.databases(),
        has_past: false,
        runners: BTreeMap::new(),
    }
}

/// The datacenters at hand, and the clusters that are pruned.
fn pair(
    clusters: &[(Id, Document)],
    stored: &BTreeMap<Id, Document>,
    is_pruned: impl Fn(&Id, &Document) -> bool,
    objects: &Inventory,
    configuration: &Configuration,
) -> Result<(Datacenters, Vec<PlanInput>), LoadError> {
    let desired: BTreeSet<_> = clusters.iter().map(|(id, _)| id).collect();
    let gone = stored.iter().filter(|(id, document)| !desired.contains(id) && is_pruned(id, document));
    let gone: Vec<_> = gone.map(|(id, document)| (id.clone(), document.clone())).collect();
    configuration.check_factors(&datacenters(&Inventory::default(), clusters.iter().chain(&gone)))?;
    let at_hand = datacenters(objects, clusters);
    let mut removed = Vec::new();
    for (id, document) in gone {
        let settings = configuration.settings(&id, &at_hand)?;
        removed.push(PlanInput::new(
            Transition::as_it_is(id, &document, objects, settings)?,
            Evidence::default(),
            objects,
        ));
    }
    Ok((at_hand, removed))
}

pub(super) fn drafts(
    clusters: Vec<(Id, Document)>,
    stored: &BTreeMap<Id, Document>,
    objects: &Inventory,
    at_hand: &Datacenters,
    configuration: &Configuration,
) -> Result<Vec<Draft<'static>>, LoadError> {
    let settings: Vec<_> =
        clusters.iter().map(|(id, _)| configuration.settings(id, at_hand)).collect::<Result<_, _>>()?;
    let transitions = crate::util::parallel::map(clusters.into_iter().zip(settings), |((id, manifest), settings)| {
        let current = stored.get(&id);
        Transition::new(id, manifest, current, objects, settings)
    });
    transitions.into_iter().map(|transition| Ok(draft(transition?, objects, at_hand, configuration))).collect()
}

fn operator_configs(
    manifests: Vec<Document>,
    objects: &Inventory,
    configuration: &Configuration,
) -> Result<Vec<ConfigInput>, LoadError> {
    let input = |manifest: Document| {
        let settings = configuration.settings(&Id::new("", manifest.name()), &Datacenters::new())?;
        Ok(ConfigInput::new(manifest, objects, settings)?)
    };
    manifests.into_iter().map(input).collect()
}

pub(super) fn as_they_are(
    clusters: Vec<(Id, Document)>,
    objects: &Inventory,
    configuration: &Configuration,
) -> Result<Vec<Draft<'static>>, LoadError> {
    configuration.check_factors(&datacenters(&Inventory::default(), &clusters))?;
    let at_hand = datacenters(objects, []);
    let unchanged = |(id, document): (Id, Document)| {
        let settings = configuration.settings(&id, &at_hand)?;
        Ok(draft(Transition::as_it_is(id, &document, objects, settings)?, objects, &at_hand, configuration))
    };
    clusters.into_iter().map(unchanged).collect()
}

/// Adds what the flags, the policy file, a saved plan or a journal say of a cluster.
fn draft(
    transition: Transition,
    objects: &Inventory,
    at_hand: &Datacenters,
    configuration: &Configuration,
) -> Draft<'static> {
    let evidence = Evidence {
        notes: release_notes(&transition, objects).and(configuration.notes(&transition, at_hand)),
        earlier_keyspaces: configuration.earlier_keyspaces(transition.id()),
        named_peers: configuration.peers_of(transition.id()),
        ..Evidence::default()
    };
    match configuration.coming_operator() {
        Some(release) => (transition.with_operator(release), evidence),
        None => (transition, evidence),
    }
}

fn datacenters<'a>(objects: &Inventory, clusters: impl IntoIterator<Item = &'a (Id, Document)>) -> Datacenters {
    let name = |cluster: &serde_json::Value| cluster["spec"]["datacenter"]["name"].text().to_owned();
    let current = objects.everywhere(Kind::ScyllaCluster).map(|cluster| (Id::of(cluster), name(cluster)));
    let desired = clusters.into_iter().map(|(id, document)| (id.clone(), name(&document.value)));
    current.chain(desired).filter(|(_, name)| !name.is_empty()).collect()
}

/// A version in the policy file is easily forgotten when the operator is upgraded.
fn release_notes(transition: &Transition, objects: &Inventory) -> Notes {
    if let Some(told) = transition.settings.operator_version
        && let Some(Ok(seen)) = observe::detect_release(transition.id(), objects)
        && seen.minor_name() != told.minor_name()
    {
        let message = format!("Operator {told}, as set, although the objects show {seen}.");
        return Assumption::new(AssumptionId::OperatorVersionAsSet, message).into();
    }
    Notes::default()
}
