//! What `docs/architecture.md` says of the code's shape.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use regex::Regex;

/// Each file under `src`, by its path from there.
fn sources() -> Vec<(PathBuf, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let files =
        walkdir::WalkDir::new(&root).into_iter().map(Result::unwrap).filter(|entry| entry.file_type().is_file());
    let read = |path: &Path| (path.strip_prefix(&root).unwrap().to_owned(), fs::read_to_string(path).unwrap());
    files.map(|entry| read(entry.path())).collect()
}

/// From the table on that page, lowest first.
fn layers() -> Vec<&'static str> {
    let page = include_str!("../../docs/architecture.md");
    let table = page.lines().skip_while(|line| !line.starts_with("| Layer |")).take_while(|line| line.starts_with('|'));
    table.filter_map(|row| row.split('`').nth(1)).collect()
}

#[test]
fn a_layer_imports_only_from_those_above_it_in_the_table() {
    let layers = layers();
    let rank = |name: &str| layers.iter().position(|layer| *layer == name).unwrap_or_else(|| panic!("no layer {name}"));
    let path = Regex::new(r"crate::(\{[^}]*\}|[a-z0-9_]+)").unwrap();
    let mut imports = 0;
    for (file, text) in sources().iter().filter(|(file, _)| file.components().count() > 1) {
        let own = file.iter().next().unwrap().to_str().unwrap();
        assert!(!text.contains("super::super"), "{} hides an import behind super::super", file.display());
        for found in path.captures_iter(text) {
            for other in found[1].trim_matches(['{', '}']).split(',').map(|item| item.trim().split(':').next().unwrap())
            {
                assert!(rank(other) <= rank(own), "{} imports {other}", file.display());
                imports += 1;
            }
        }
    }
    assert!(imports > 500, "only {imports} imports were found");
}

#[test]
fn no_two_types_have_one_name() {
    let definition = Regex::new(r"(?m)^(?:pub(?:\(\w+\))? )?(?:struct|enum|trait|type) (\w+)|^view!\((\w+)").unwrap();
    let mut homes = BTreeMap::new();
    for (file, text) in sources() {
        for found in definition.captures_iter(&text) {
            let (_, [name]) = found.extract();
            if let Some(other) = homes.insert(name.to_owned(), file.clone()) {
                panic!("{name} is defined in {} and in {}", other.display(), file.display());
            }
        }
    }
    assert!(homes.contains_key("State") && homes.contains_key("Pod"));
}

/// Constants of one name tend to have one type too, so the compiler would not notice the wrong import.
#[test]
fn no_two_public_constants_have_one_name() {
    let definition = Regex::new(r"(?m)^pub(?:\(\w+\))? const ([A-Z_]+):").unwrap();
    let mut homes = BTreeMap::new();
    for (file, text) in sources() {
        // Each check has a `CHECK`, which only the registry names.
        for name in definition.captures_iter(&text).map(|found| found[1].to_owned()).filter(|name| name != "CHECK") {
            if let Some(other) = homes.insert(name.clone(), file.clone()) {
                panic!("{name} is defined in {} and in {}", other.display(), file.display());
            }
        }
    }
    assert!(homes.contains_key("KIND"));
}

/// A name that is left over would quietly run nothing.
#[test]
fn every_long_test_is_there() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/live");
    for name in fs::read_to_string(root.join("long.txt")).unwrap().lines() {
        let (module, function) = name.rsplit_once("::").unwrap();
        let module = root.join(module.replace("::", "/"));
        let text =
            fs::read_to_string(module.with_extension("rs")).or_else(|_| fs::read_to_string(module.join("mod.rs")));
        assert!(text.unwrap().contains(&format!("fn {function}(")), "{name}");
    }
}
