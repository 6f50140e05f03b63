//! A Helm command as it may be printed and stored: with nothing in it that could be a secret.

use std::collections::BTreeSet;

use super::command::{HelmCommand, HelmVerb};
use super::flags::HelmArgument;
use crate::util::words;

pub(super) const HIDDEN: &str = "HIDDEN";

impl HelmCommand {
    /// A value of `--set` and its like stays only if it is a number or a switch, or is in `public`.
    ///
    /// An install is shown as `upgrade --install`, which also works once a first try has left a failed revision.
    pub fn shown(&self, public: &BTreeSet<String>) -> String {
        let mut command = match self.verb {
            HelmVerb::Install => {
                Self { verb: HelmVerb::Upgrade, ..self.clone() }.without(&["replace"]).with("install", None)
            }
            _ => self.clone(),
        };
        for argument in &mut command.arguments {
            match argument {
                HelmArgument::Word(word) => *word = without_login(word),
                HelmArgument::Flag(flag) => {
                    flag.value = flag.value.as_deref().map(|value| match flag.name.as_str() {
                        "password" | "kube-token" | "post-renderer-args" => HIDDEN.to_owned(),
                        "set" | "set-string" => {
                            pairs(value).iter().map(|pair| setting(pair, public)).collect::<Vec<_>>().join(",")
                        }
                        // Its pairs cannot be told apart without parsing it, and the others must not be dropped unseen.
                        "set-json" if setting(value, public) != value => HIDDEN.to_owned(),
                        "set-json" | "set-literal" => setting(value, public),
                        _ => without_login(value),
                    })
                }
            }
        }
        let line = [command.program.clone()].into_iter().chain(command.line());
        line.map(|word| words::shell(&word)).collect::<Vec<_>>().join(" ")
    }
}

/// Splits at each comma that is neither escaped nor in a list.
fn pairs(text: &str) -> Vec<&str> {
    let (mut is_in_a_list, mut is_escaped) = (false, false);
    let ends_a_pair = |character: char| {
        let was_escaped = std::mem::replace(&mut is_escaped, character == '\\');
        is_in_a_list = (is_in_a_list || character == '{') && character != '}';
        character == ',' && !is_in_a_list && !was_escaped
    };
    text.split(ends_a_pair).collect()
}

fn setting(pair: &str, public: &BTreeSet<String>) -> String {
    let is_a_key = |key: &str| key.chars().all(|c| c.is_alphanumeric() || "._-/[]\\".contains(c));
    let Some((key, value)) = pair.split_once('=').filter(|(key, _)| is_a_key(key)) else { return HIDDEN.to_owned() };
    let is_public = |part: &str| {
        matches!(part, "" | "true" | "false" | "null") || part.parse::<u8>().is_ok() || public.contains(part)
    };
    let names_a_secret = ["pass", "secret", "token"].iter().any(|word| key.to_lowercase().contains(word));
    let is_harmless = !names_a_secret && value.split([',', '{', '}', '[', ']', '"']).all(is_public);
    if is_harmless { pair.to_owned() } else { format!("{key}={HIDDEN}") }
}

/// An address may have a password before its host, or a token in its query.
fn without_login(text: &str) -> String {
    let Some((scheme, rest)) = text.split_once("://") else { return text.to_owned() };
    let host_ends = rest.find('/').unwrap_or(rest.len());
    let rest = rest[..host_ends].rfind('@').map_or_else(|| rest.to_owned(), |at| format!("{HIDDEN}{}", &rest[at..]));
    match rest.split_once('?') {
        Some((address, _)) => format!("{scheme}://{address}?{HIDDEN}"),
        None => format!("{scheme}://{rest}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(line: &str) -> String {
        let words: Vec<_> = line.split(' ').map(str::to_owned).collect();
        HelmCommand::parse(&words).unwrap().shown(&["10.0.0.2", "10.0.0.3", "16Gi"].map(String::from).into())
    }

    #[test]
    fn what_the_cluster_shows_anyway_stays() {
        assert_eq!(
            shown(
                "helm upgrade db oci://r/db@sha256:1 -if a.yaml --set racks[0].members=2,memory=16Gi --set s={10.0.0.2,10.0.0.3}"
            ),
            "helm upgrade db oci://r/db@sha256:1 -i -f a.yaml --set 'racks[0].members=2,memory=16Gi' --set 's={10.0.0.2,10.0.0.3}'"
        );
    }

    #[test]
    fn each_pair_is_hidden_by_itself_and_an_install_can_be_run_again() {
        assert_eq!(
            shown("helm install db ./db --set a=x,password=16Gi,memory=16Gi"),
            "helm upgrade db ./db --set a=HIDDEN,password=HIDDEN,memory=16Gi --install"
        );
    }

    #[test]
    fn what_may_be_a_secret_does_not() {
        for flags in [
            "--set token=s3cret",
            "--set a=1,token=s3cret",
            "--set-string token=s3cret=",
            "--set-json t={\"k\":\"s3cret\"}",
            "--set-json {\"k\":\"s3cret\"}",
            "--set-json {\"k\":\"s3cret==\"}",
            "--set a=b\\,s3cret=",
            "--password s3cret",
            "--kube-token=s3cret",
            "--repo https://me:s3cret@charts",
            "-f https://files/values.yaml?token=s3cret",
        ] {
            let shown = shown(&format!("helm upgrade db ./db {flags}"));
            assert!(shown.contains(HIDDEN) && !shown.contains("s3cret"), "{shown}");
        }
    }
}
