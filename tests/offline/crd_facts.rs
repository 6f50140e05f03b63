//! The type and default of each field of the operator's CRDs, by release, from `testdata/crd-fields.tsv`.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use serde_json::Value;

use crate::common::items;
use crate::support::{outside, root};

const TABLE: &str = "testdata/crd-fields.tsv";
const HEADER: &str = "kind\tfield\ttype\tpresence\tdefault\treleases\n";
const KINDS: [&str; 2] = ["ScyllaCluster", "ScyllaOperatorConfig"];
const RELEASES: [&str; 6] = ["1.11.0", "1.14.0", "1.15.1", "1.19.2", "1.21.1", UNRELEASED];
const UNRELEASED: &str = "1.22.0";

/// A field's place: keys, with `[]` for an item of a list.
pub type Place = Vec<String>;
pub type Fields = BTreeMap<Place, Field>;

pub struct Field {
    /// OpenAPI's type, or `map` or `int-or-string`.
    pub kind: String,
    pub is_required: bool,
    pub default: Value,
}

pub fn below(place: &[String], key: &str) -> Place {
    [place, &[key.to_owned()]].concat()
}

/// The spec fields of a kind of object, by release.
pub fn releases(wanted: &str) -> BTreeMap<&'static str, Fields> {
    let table = fs::read_to_string(root().join(TABLE)).unwrap();
    let fields_of = |release| {
        let field = |line: &str| {
            let cells: Vec<_> = line.split('\t').collect();
            let [object, place, kind, presence, default, releases] = cells[..] else { panic!("{TABLE}: {line}") };
            let default = serde_json::from_str(default).unwrap();
            let field = Field { kind: kind.into(), is_required: presence == "required", default };
            let applies = object == wanted && releases.split(' ').any(|listed| listed == release);
            applies.then(|| (place.split('.').map(str::to_owned).collect(), field))
        };
        table.lines().skip(1).filter_map(field).collect()
    };
    RELEASES.map(|release| (release, fields_of(release))).into()
}

/// Each field at or below `place`, as the cells from its place to its default.
fn describe(place: &str, schema: &Value, is_required: bool) -> Vec<String> {
    let kind = match schema["additionalProperties"].is_object() {
        true => "map",
        false => schema["type"].as_str().unwrap_or("int-or-string"),
    };
    let presence = if is_required { "required" } else { "optional" };
    let mut rows = vec![format!("{place}\t{kind}\t{presence}\t{}", schema["default"])];
    for (key, inner) in schema["properties"].as_object().into_iter().flatten() {
        let is_required = schema["required"].as_array().into_iter().flatten().any(|required| required == key);
        rows.extend(describe(&format!("{place}.{key}"), inner, is_required));
    }
    if schema["items"].is_object() {
        rows.extend(describe(&format!("{place}.[]"), &schema["items"], false));
    }
    rows
}

/// The table for a folder that has a folder of CRDs for each release.
fn tabulate(crds: &Path) -> String {
    let mut rows: BTreeMap<String, Vec<&str>> = BTreeMap::new();
    for release in RELEASES {
        for kind in KINDS {
            let folder = crds.join(if release == UNRELEASED { "../observed/next/crds" } else { release });
            let file = folder.join(format!("scylla.scylladb.com_{}s.yaml", kind.to_lowercase()));
            let crd: Value = serde_yaml::from_str(&fs::read_to_string(file).unwrap()).unwrap();
            let stored = items(&crd["spec"]["versions"]).iter().find(|version| version["storage"] == true).unwrap();
            for row in describe("spec", &stored["schema"]["openAPIV3Schema"]["properties"]["spec"], false) {
                rows.entry(format!("{kind}\t{row}")).or_default().push(release);
            }
        }
    }
    rows.iter().fold(HEADER.to_owned(), |table, (row, releases)| format!("{table}{row}\t{}\n", releases.join(" ")))
}

#[test]
fn the_table_has_each_release_whole_and_as_its_crds_do() {
    if let Some(crds) = outside("crds") {
        let (path, fresh) = (root().join(TABLE), tabulate(&crds));
        if std::env::var_os("REGENERATE").is_some() {
            fs::write(&path, &fresh).unwrap();
        }
        assert!(fs::read_to_string(path).unwrap() == fresh, "{TABLE} is out of date; run this test with REGENERATE=1");
    }
    // The tests that go through the table would pass on an empty one.
    for kind in KINDS {
        for (release, fields) in releases(kind) {
            assert!(fields.len() > 1, "{kind} has no fields in {release}");
            for place in fields.keys().filter(|place| place.len() > 1) {
                assert!(fields.contains_key(&place[..place.len() - 1]), "{release} lacks what is above {place:?}");
            }
        }
    }
}
