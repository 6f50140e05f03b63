//! ScyllaDB's options by release, and what it does with one that is given wrongly.
//!
//! `options.tsv` has each option's name, type and status in every open release from 5.0 to 2026.3. `docs/settings.md`
//! says how it is kept.

pub mod encryption;
pub mod features;
pub mod logins;

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde_json::Value;

use super::flags;
use super::version::Version;
use crate::util::spelling;

const OLDEST_READ: Version = Version::new(5, 0, 0);
const FIRST_UNREAD: Version = Version::new(2026, 4, 0);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OptionType {
    Bool,
    Integer,
    Number,
    Text,
    List,
    Map,
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum OptionStatus {
    Used,
    /// Ignored in the file and as a flag.
    Deprecated,
    /// Ignored in the file, and no flag.
    Unused,
    Absent,
}

#[derive(Debug)]
struct ScyllaOption {
    value_type: OptionType,
    /// Each status holds from its release until the next.
    history: Vec<(Version, OptionStatus)>,
}

/// Why an option does not do what it is meant to. ScyllaDB passes over it in the file, and exits on it as a flag.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OptionFault {
    Unknown {
        likely: Option<&'static str>,
    },
    TooNew {
        since: Version,
    },
    Unused,
    WrongType(OptionType),
    /// ScyllaDB then drops the whole list.
    UnknownFeature,
}

static OPTIONS: LazyLock<BTreeMap<&str, ScyllaOption>> =
    LazyLock::new(|| include_str!("options.tsv").lines().skip(1).filter_map(row).collect());

fn row(line: &str) -> Option<(&str, ScyllaOption)> {
    let [name, value_type, history] = line.split('\t').collect::<Vec<_>>()[..] else { return None };
    let value_type = match value_type {
        "bool" => OptionType::Bool,
        "integer" => OptionType::Integer,
        "number" => OptionType::Number,
        "text" => OptionType::Text,
        "list" => OptionType::List,
        "map" => OptionType::Map,
        "other" => OptionType::Other,
        _ => return None,
    };
    let entry = |entry: &str| {
        let (release, status) = entry.split_once('=')?;
        let status = match status {
            "used" => OptionStatus::Used,
            "deprecated" => OptionStatus::Deprecated,
            "unused" => OptionStatus::Unused,
            "absent" => OptionStatus::Absent,
            _ => return None,
        };
        Some((Version::from_tag(release)?, status))
    };
    Some((name, ScyllaOption { value_type, history: history.split(' ').map(entry).collect::<Option<_>>()? }))
}

/// Whether the table is complete for this release. The Enterprise releases had options of their own.
pub fn are_all_known(version: Option<Version>) -> bool {
    version.is_some_and(|version| !version.is_enterprise() && (OLDEST_READ..FIRST_UNREAD).contains(&version))
}

impl ScyllaOption {
    fn status(&self, version: Version) -> OptionStatus {
        self.history.iter().rfind(|(from, _)| *from <= version).map_or(OptionStatus::Absent, |(_, status)| *status)
    }

    /// A release that the table does not cover is taken to use it.
    fn status_if_known(&self, version: Option<Version>) -> OptionStatus {
        version.filter(|_| are_all_known(version)).map_or(OptionStatus::Used, |version| self.status(version))
    }

    fn why_not_used(&self, version: Option<Version>) -> OptionFault {
        let comes = self.history.iter().find(|(from, status)| *status == OptionStatus::Used && Some(*from) > version);
        comes.map_or(OptionFault::Unused, |(since, _)| OptionFault::TooNew { since: *since })
    }
}

/// Whether a release acts on this option. An Enterprise release is judged by its base.
pub fn is_used(name: &str, version: Version) -> bool {
    OPTIONS.get(name).is_some_and(|option| option.status(version.open_source_equivalent()) == OptionStatus::Used)
}

pub fn fault_in_file(name: &str, value: &Value, version: Option<Version>) -> Option<OptionFault> {
    let Some(option) = OPTIONS.get(name) else {
        let likely = spelling::likely(name, OPTIONS.keys().copied());
        return (are_all_known(version) || likely.is_some()).then_some(OptionFault::Unknown { likely });
    };
    if option.status_if_known(version) != OptionStatus::Used {
        return Some(option.why_not_used(version));
    }
    let fits = match (option.value_type, value) {
        (OptionType::Other, _) | (_, Value::Null) => true,
        (expected, Value::Array(_)) => expected == OptionType::List,
        (expected, Value::Object(_)) => expected == OptionType::Map,
        (OptionType::List | OptionType::Map, _) => false,
        // Unlike a flag, the file takes no 0 or 1 for a boolean.
        (OptionType::Bool, scalar) => !matches!(&*text(scalar), "0" | "1") && truth(&text(scalar)).is_some(),
        (expected, scalar) => expected.takes(&text(scalar)),
    };
    if fits { unknown_feature(name, value, version) } else { Some(OptionFault::WrongType(option.value_type)) }
}

/// `flag` is without its dashes. A fault here makes ScyllaDB exit.
pub fn fault_as_flag(flag: &str, value: Option<&str>, version: Option<Version>) -> Option<OptionFault> {
    // ScyllaDB takes any unique beginning of a flag for the flag.
    let begins = |known: &str| known.len() > flag.len() && known.replace('_', "-").starts_with(flag);
    if flags::without_a_key().any(|known| known == flag) {
        return None;
    }
    let name = flag.replace('-', "_");
    let Some(option) = OPTIONS.get(name.as_str()).filter(|_| !flag.contains('_')) else {
        let all = || OPTIONS.keys().copied().chain(flags::without_a_key());
        let likely = spelling::likely(flag, all());
        let is_surely_none = !all().any(begins) && (are_all_known(version) || likely.is_some());
        return is_surely_none.then_some(OptionFault::Unknown { likely });
    };
    match (option.status_if_known(version), value) {
        (OptionStatus::Unused | OptionStatus::Absent, _) => Some(option.why_not_used(version)),
        (_, Some(value)) if !option.value_type.takes(value) => Some(OptionFault::WrongType(option.value_type)),
        (_, value) => unknown_feature(&name, &flag_value(&name, value?), version),
    }
}

fn unknown_feature(name: &str, value: &Value, version: Option<Version>) -> Option<OptionFault> {
    let version = version.filter(|_| name == features::EXPERIMENTAL && are_all_known(version))?;
    let is_unknown = |feature: &Value| !features::is_a_name(&text(feature), version);
    value.as_array()?.iter().any(is_unknown).then_some(OptionFault::UnknownFeature)
}

/// A flag's value in the shape that the file would give it. A map is written `a=1:b=2`.
pub fn flag_value(name: &str, value: &str) -> Value {
    match OPTIONS.get(name).map(|option| option.value_type) {
        Some(OptionType::List) => [value].into_iter().collect(),
        Some(OptionType::Map) => value.split(':').filter_map(|entry| entry.split_once('=')).collect(),
        _ => value.into(),
    }
}

/// A scalar as ScyllaDB reads it, which is from its text whether or not it is quoted.
pub fn text(scalar: &Value) -> String {
    scalar.as_str().map_or_else(|| scalar.to_string(), str::to_owned)
}

pub fn truth(text: &str) -> Option<bool> {
    match &*text.to_ascii_lowercase() {
        "true" | "yes" | "y" | "on" | "1" => Some(true),
        "false" | "no" | "n" | "off" | "0" => Some(false),
        _ => None,
    }
}

impl OptionType {
    fn takes(self, text: &str) -> bool {
        let whole = || text.parse::<f64>().ok().filter(|number| number.fract() == 0.0);
        match self {
            Self::Bool => truth(text).is_some(),
            Self::Integer => whole().is_some() || text.starts_with("0x"),
            Self::Number => text.parse::<f64>().is_ok(),
            Self::Text | Self::List | Self::Map | Self::Other => true,
        }
    }

    pub fn in_words(self) -> &'static str {
        match self {
            Self::Bool => "true or false",
            Self::Integer => "a whole number",
            Self::Number => "a number",
            Self::Text | Self::Other => "a single value",
            Self::List => "a list",
            Self::Map => "a mapping",
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn every_row_of_the_table_is_read() {
        assert_eq!(OPTIONS.len(), include_str!("options.tsv").lines().count() - 1);
        assert!(OPTIONS.values().all(|option| option.history.is_sorted_by_key(|(from, _)| *from)));
    }

    #[test]
    fn an_option_that_came_in_a_patch_is_too_new_before_it() {
        let fault = |tag| fault_in_file("tablets_mode_for_new_keyspaces", &json!("disabled"), Version::from_tag(tag));
        assert_eq!(fault("2025.1.1"), Some(OptionFault::TooNew { since: Version::new(2025, 1, 2) }));
        assert_eq!([fault("2025.1.2"), fault("2024.2.5"), fault("latest")], [None; 3]);
    }
}
