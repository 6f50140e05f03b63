//! A Helm command as it may be printed and stored: with nothing in it that could be a secret.

use super::command::HelmCommand;
use super::flags::HelmArgument;
use crate::util::words;

pub(super) const HIDDEN: &str = "HIDDEN";

impl HelmCommand {
    /// A value of `--set` and its like stays only if it is a number or a switch, or is in `public`.
    pub fn shown(&self, public: &str) -> String {
        let mut command = self.clone();
        for argument in &mut command.arguments {
            match argument {
                HelmArgument::Word(word) => *word = without_login(word),
                HelmArgument::Flag(flag) => {
                    flag.value = flag.value.as_deref().map(|value| match flag.name.as_str() {
                        "password" | "kube-token" | "post-renderer-args" => HIDDEN.to_owned(),
                        "set" | "set-string" | "set-json" | "set-literal" => setting(value, public),
                        _ => without_login(value),
                    })
                }
            }
        }
        let line = [command.program.clone()].into_iter().chain(command.line());
        line.map(|word| words::shell(&word)).collect::<Vec<_>>().join(" ")
    }
}

fn setting(text: &str, public: &str) -> String {
    let Some((key, rest)) = text.split_once('=') else { return HIDDEN.to_owned() };
    let is_public = |value: &str| {
        matches!(value, "true" | "false" | "null") || value.parse::<u8>().is_ok() || public.contains(value)
    };
    // The first has its key cut off, and any other is `key=value` or an item of a list.
    let value_of = |(index, part): (usize, &str)| match part.split_once('=') {
        Some((key, value)) if index > 0 && !value.is_empty() && !key.is_empty() => value.to_owned(),
        _ => part.to_owned(),
    };
    let mut values = rest.split(',').enumerate().map(value_of);
    let is_harmless = values.all(|value| value.split(['{', '}', '[', ']', '"']).all(is_public));
    if is_harmless { text.to_owned() } else { format!("{key}={HIDDEN}") }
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
        HelmCommand::parse(&words).unwrap().shown(r#"{"seeds":["10.0.0.2","10.0.0.3"],"memory":"16Gi"}"#)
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
    fn what_may_be_a_secret_does_not() {
        for flags in [
            "--set token=s3cret",
            "--set a=1,token=s3cret",
            "--set-string token=s3cret=",
            "--set-json t={\"k\":\"s3cret\"}",
            "--set-json {\"k\":\"s3cret\"}",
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
