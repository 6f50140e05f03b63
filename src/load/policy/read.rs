//! The policy file's format. Anything that it does not know is an error, since a typo must not open a gate.

use std::path::Path;

use super::entry::PolicyEntry;
use super::{Layer, MemberAddress, Pattern, Policy, ReplicationSource};
use crate::checks;
use crate::k8s::meta::Id;
use crate::manifest::{Document, ManifestError};
use crate::model::settings::ReplicationFactor;
use crate::scylladb::replicas::Consistency;

/// The second has datacenters in the names of clusters, and contexts.
#[derive(Clone, Copy, PartialEq, Eq)]
enum PolicyFormat {
    First,
    Second,
}

impl PolicyFormat {
    fn require_the_second(self, entry: &PolicyEntry, what: &str) -> Result<(), ManifestError> {
        if self == Self::Second { Ok(()) } else { Err(entry.refuse(format!("{what} needs `version: 2`"))) }
    }
}

const TOP_KEYS: &[&str] = &["version", "clusters", "databases"];
const SETTING_KEYS: &[&str] = &[
    "operatorVersion",
    "via",
    "rf",
    "schema",
    "consistency",
    "keyspaces",
    "route",
    "failOn",
    "maxRestarts",
    "allow",
    "adoptMetadata",
];

/// `folder` is where the paths in the file start from.
pub fn policy(document: &Document, folder: &Path) -> Result<Policy, ManifestError> {
    let root = PolicyEntry::root(document);
    let fields = root.fields()?;
    let version = fields.iter().find(|field| field.key == "version");
    let version = version.ok_or_else(|| root.refuse("start the file with `version: 1`"))?;
    let format = match version.text()? {
        "1" => PolicyFormat::First,
        "2" => PolicyFormat::Second,
        _ => return Err(version.refuse("this plugin reads only versions 1 and 2 of the format")),
    };
    let mut policy = Policy::default();
    for field in fields {
        match field.key {
            "version" => {}
            "clusters" => add_clusters(&mut policy, &field, folder, format)?,
            "databases" => add_databases(&mut policy, &field, format)?,
            key if SETTING_KEYS.contains(&key) => set(&mut policy.everywhere, &field, folder)?,
            _ => return Err(field.refuse_key(&[TOP_KEYS, SETTING_KEYS].concat())),
        }
    }
    Ok(policy)
}

fn add_clusters(
    policy: &mut Policy,
    clusters: &PolicyEntry,
    folder: &Path,
    format: PolicyFormat,
) -> Result<(), ManifestError> {
    for cluster in clusters.fields()? {
        let pattern = pattern(cluster.key).ok_or_else(|| {
            cluster.refuse("name clusters as NAMESPACE/NAME, NAMESPACE/* or */NAME, or one datacenter as NAMESPACE/NAME@DATACENTER")
        })?;
        if matches!(pattern, Pattern::Datacenter(..)) {
            format.require_the_second(&cluster, "a datacenter in a name")?;
        }
        let layer = policy.clusters.entry(pattern).or_default();
        cluster.fields()?.iter().try_for_each(|field| set(layer, field, folder))?;
    }
    Ok(())
}

fn add_databases(policy: &mut Policy, databases: &PolicyEntry, format: PolicyFormat) -> Result<(), ManifestError> {
    for database in databases.fields()? {
        let members = database.items();
        let has_contexts = members.iter().any(|member| member.value.is_object());
        for member in members {
            if has_contexts {
                format.require_the_second(&member, "a member with a context")?;
                add_with_context(policy, database.key, &member)?;
                continue;
            }
            let Some(Pattern::Cluster(id)) = pattern(member.text()?) else {
                return Err(
                    member.refuse("name each cluster as NAMESPACE/NAME, or give each member a cluster and a context")
                );
            };
            let spread = policy.spread_databases(&id).next().map(|(name, _)| name.to_owned());
            if let Some(other) = policy.databases.insert(id.clone(), database.key.to_owned()).or(spread) {
                return Err(member.refuse(format!("{id} is already in the database {other}")));
            }
        }
    }
    Ok(())
}

fn add_with_context(policy: &mut Policy, database: &str, member: &PolicyEntry) -> Result<(), ManifestError> {
    let [cluster, context] = exactly(member, ["cluster", "context"])?;
    let (id, datacenter) = match pattern(cluster.text()?) {
        Some(Pattern::Cluster(id)) => (id, None),
        Some(Pattern::Datacenter(id, datacenter)) => (id, Some(datacenter)),
        _ => return Err(cluster.refuse("name it as NAMESPACE/NAME or NAMESPACE/NAME@DATACENTER")),
    };
    let context = context.text()?.to_owned();
    let is_it = |other: &MemberAddress| other.id == id && other.context == context;
    let spread = policy.spread_databases(&id).find(|(_, others)| others.iter().any(is_it)).map(|(name, _)| name);
    if let Some(other) = spread.or(policy.databases.get(&id).map(String::as_str)) {
        return Err(member.refuse(format!("{id} in the context {context} is already in the database {other}")));
    }
    policy.spread.entry(database.to_owned()).or_default().push(MemberAddress { context, id, datacenter });
    Ok(())
}

fn pattern(text: &str) -> Option<Pattern> {
    let is_name =
        |name: &str| !name.is_empty() && name.bytes().all(|c| matches!(c, b'a'..=b'z' | b'0'..=b'9' | b'-' | b'.'));
    if let Some((cluster, datacenter)) = text.split_once('@') {
        let Pattern::Cluster(id) = pattern(cluster)? else { return None };
        return is_name(datacenter).then(|| Pattern::Datacenter(id, datacenter.to_owned()));
    }
    match text.split_once('/')? {
        (namespace, "*") if is_name(namespace) => Some(Pattern::Namespace(namespace.to_owned())),
        ("*", name) if is_name(name) => Some(Pattern::Name(name.to_owned())),
        (namespace, name) => (is_name(namespace) && is_name(name)).then(|| Pattern::Cluster(Id::new(namespace, name))),
    }
}

fn set(layer: &mut Layer, field: &PolicyEntry, folder: &Path) -> Result<(), ManifestError> {
    match field.key {
        "operatorVersion" => layer.operator_version = Some(field.parse()?),
        "via" => layer.via = Some(field.choice()?),
        "rf" | "schema" if layer.replication.is_some() => return Err(field.refuse("give rf or schema, not both")),
        "rf" => layer.replication = Some(ReplicationSource::Factor(factor(field)?)),
        "schema" => layer.replication = Some(ReplicationSource::Schema(folder.join(field.text()?))),
        "consistency" => layer.consistency = Some(levels(field)?),
        "keyspaces" => {
            layer.consistency_by_keyspace = field.fields()?.iter().map(keyspace).collect::<Result<_, _>>()?
        }
        "route" => layer.route = Some(field.choice()?),
        "failOn" => layer.fail_on = Some(field.choice()?),
        "maxRestarts" => layer.max_restarts = Some(field.count()?),
        "allow" => layer.allowed = field.items().iter().map(excuse).collect::<Result<_, _>>()?,
        "adoptMetadata" => layer.adopt_keys = field.items().iter().map(PolicyEntry::parse).collect::<Result<_, _>>()?,
        _ => return Err(field.refuse_key(SETTING_KEYS)),
    }
    Ok(())
}

/// As the flag takes it, or a mapping by datacenter.
fn factor(field: &PolicyEntry) -> Result<ReplicationFactor, ManifestError> {
    if !field.value.is_object() {
        return field.parse();
    }
    let pair = |datacenter: &PolicyEntry| Ok(format!("{}={}", datacenter.key, datacenter.count()?));
    let pairs: Vec<_> = field.fields()?.iter().map(pair).collect::<Result<_, ManifestError>>()?;
    pairs.join(",").parse().map_err(|error| field.refuse(error))
}

fn levels(field: &PolicyEntry) -> Result<Vec<Consistency>, ManifestError> {
    let levels: Vec<_> = field.items().iter().map(PolicyEntry::choice).collect::<Result<_, _>>()?;
    if levels.is_empty() { Err(field.refuse("name a consistency level")) } else { Ok(levels) }
}

fn keyspace(keyspace: &PolicyEntry) -> Result<(String, Vec<Consistency>), ManifestError> {
    let [consistency] = exactly(keyspace, ["consistency"])?;
    Ok((keyspace.key.to_owned(), levels(&consistency)?))
}

fn excuse(item: &PolicyEntry) -> Result<(String, String), ManifestError> {
    let [id, reason] = exactly(item, ["id", "reason"])?;
    let kind = checks::kind_named(&id.parse::<String>()?).map_err(|error| id.refuse(error.to_string()))?;
    Ok((kind.id.to_owned(), reason.parse()?))
}

/// The fields of a mapping that has these keys, which are sorted, and no others.
fn exactly<'a, const N: usize>(
    entry: &PolicyEntry<'a>,
    keys: [&str; N],
) -> Result<[PolicyEntry<'a>; N], ManifestError> {
    let incomplete = || entry.refuse(format!("expected a mapping with {}", crate::util::words::list(keys)));
    let fields = entry.fields().map_err(|_| incomplete())?;
    match fields.iter().find(|field| !keys.contains(&field.key)) {
        Some(stray) => Err(stray.refuse_key(&keys)),
        None => fields.try_into().map_err(|_| incomplete()),
    }
}
