//! Which member the other objects in files belong to. Two of them may have one name, each in its own Kubernetes cluster.

use std::collections::BTreeSet;

use super::datacenter_of;
use crate::manifest::Document;
use crate::operator::labels;
use crate::util::json::Lenient;

/// The objects that may be in the Kubernetes cluster of `own`, and not only in that of one of `others`.
///
/// An object tells by its datacenter label or by its owner. One that does not goes with the nearest manifest: in its
/// file, or else in its folder, and so on up. If several are as near, it goes with each.
pub fn of(own: Option<&Document>, others: &[&Document], objects: &[Document]) -> Vec<Document> {
    let theirs = owners(others, objects);
    let is_labelled_for = |object: &Document, cluster: &Document| {
        object.value.label(labels::CLUSTER) == Some(cluster.name())
            && object.value.label(labels::DATACENTER) == Some(datacenter_of(cluster))
    };
    let belongs = |object: &&Document| {
        if own.is_some_and(|own| is_labelled_for(object, own)) {
            return true;
        }
        let nearness = own.map_or(0, |own| nearness(object, own));
        !owner_uids(object).any(|uid| theirs.contains(uid))
            && others.iter().all(|other| !is_labelled_for(object, other) && self::nearness(object, other) <= nearness)
    };
    objects.iter().filter(belongs).cloned().collect()
}

/// The uids of these clusters and of what they own, such as their ScyllaDBDatacenters.
fn owners<'a>(clusters: &[&'a Document], objects: &'a [Document]) -> BTreeSet<&'a str> {
    let uid = |object: &'a Document| object.value["metadata"]["uid"].as_str();
    let roots: BTreeSet<_> = clusters.iter().copied().filter_map(uid).collect();
    let owned = objects.iter().filter(|object| owner_uids(object).any(|owner| roots.contains(owner)));
    owned.filter_map(uid).chain(roots.iter().copied()).collect()
}

fn owner_uids(object: &Document) -> impl Iterator<Item = &str> {
    object.value["metadata"]["ownerReferences"].items().iter().filter_map(|owner| owner["uid"].as_str())
}

/// How many of the first parts of their paths are the same.
fn nearness(object: &Document, cluster: &Document) -> usize {
    let [one, other] = [object, cluster].map(|document| document.location().file);
    one.split(['/', '\\']).zip(other.split(['/', '\\'])).take_while(|(one, other)| one == other).count()
}
