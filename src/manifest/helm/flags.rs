//! The words of a Helm command line, split as Helm 3 and 4 split them.

/// Any other flag takes a value only after `=`. One that a later Helm adds is passed on as it was typed.
const TAKE_A_VALUE: &str = "api-versions burst-limit ca-file cert-file color colour content-cache description history-max \
    key-file keyring kube-apiserver kube-as-group kube-as-user kube-ca-file kube-context kube-tls-server-name kube-token \
    kube-version kubeconfig labels name-template namespace output output-dir password post-renderer post-renderer-args qps \
    registry-config repo repository-cache repository-config set set-file set-json set-literal set-string show-only timeout \
    username values version";
const SHORT: [(char, &str); 9] = [
    ('a', "api-versions"),
    ('f', "values"),
    ('g', "generate-name"),
    ('h', "help"),
    ('i', "install"),
    ('l', "labels"),
    ('n', "namespace"),
    ('o', "output"),
    ('s', "show-only"),
];

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum HelmArgument {
    Word(String),
    Flag(HelmFlag),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct HelmFlag {
    /// The long one, without dashes.
    pub name: String,
    pub value: Option<String>,
    /// As it was typed: `-f` or `--values`.
    spelling: String,
}

impl HelmFlag {
    pub fn new(name: &str, value: Option<&str>) -> Self {
        Self { name: name.to_owned(), value: value.map(str::to_owned), spelling: format!("--{name}") }
    }

    /// For a switch.
    pub fn is_on(&self) -> bool {
        !matches!(self.value.as_deref(), Some("0" | "f" | "F" | "false" | "False" | "FALSE"))
    }

    pub fn words(&self) -> Vec<String> {
        match &self.value {
            None => vec![self.spelling.clone()],
            Some(value) if takes_a_value(&self.name) => vec![self.spelling.clone(), value.clone()],
            Some(value) => vec![format!("{}={value}", self.spelling)],
        }
    }
}

fn takes_a_value(name: &str) -> bool {
    TAKE_A_VALUE.split_whitespace().any(|known| known == name)
}

/// The error is a flag that lacks its value.
pub(super) fn split(words: &[String]) -> Result<Vec<HelmArgument>, String> {
    let mut arguments = Vec::new();
    let mut words = words.iter();
    while let Some(word) = words.next() {
        let flags = match word.strip_prefix('-') {
            Some("-") => continue,
            Some(long) if long.starts_with('-') => match long[1..].split_once('=') {
                Some((name, value)) => vec![HelmFlag::new(name, Some(value))],
                None => vec![HelmFlag::new(&long[1..], None)],
            },
            Some(letters) if !letters.is_empty() => short_flags(letters),
            _ => {
                arguments.push(HelmArgument::Word(word.clone()));
                continue;
            }
        };
        for mut flag in flags {
            // `upgrade` takes a word after this flag, and `install` does not.
            let is_a_mode = |next: &String| matches!(next.as_str(), "true" | "false" | "auto");
            let has_a_mode = flag.name == "server-side" && words.as_slice().first().is_some_and(is_a_mode);
            if flag.value.is_none() && (takes_a_value(&flag.name) || has_a_mode) {
                flag.value = Some(words.next().ok_or(flag.spelling.clone())?.clone());
            }
            arguments.push(HelmArgument::Flag(flag));
        }
    }
    Ok(arguments)
}

/// Several may share a dash, and the last may have its value attached: `-ifvalues.yaml`.
fn short_flags(letters: &str) -> Vec<HelmFlag> {
    let mut flags = Vec::new();
    let mut rest = letters.chars();
    while let Some(letter) = rest.next() {
        let name = SHORT.iter().find(|(short, _)| *short == letter).map_or("", |(_, name)| name);
        let attached = Some(rest.as_str()).filter(|rest| !rest.is_empty() && takes_a_value(name));
        let value = rest.as_str().strip_prefix('=').or(attached);
        flags.push(HelmFlag { spelling: format!("-{letter}"), ..HelmFlag::new(name, value) });
        if value.is_some() {
            break;
        }
    }
    flags
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(line: &str) -> Vec<String> {
        let words: Vec<_> = line.split(' ').map(str::to_owned).collect();
        let describe = |argument| match argument {
            HelmArgument::Word(word) => word,
            HelmArgument::Flag(flag) => format!("{}({})", flag.name, flag.value.unwrap_or_default()),
        };
        split(&words).unwrap().into_iter().map(describe).collect()
    }

    #[test]
    fn a_value_is_found_however_it_is_attached() {
        for line in ["-n db", "-ndb", "-n=db", "--namespace db", "--namespace=db"] {
            assert_eq!(read(line), ["namespace(db)"]);
        }
        assert_eq!(read("-if a.yaml db"), ["install()", "values(a.yaml)", "db"]);
        assert_eq!(read("--description --install --wait db"), ["description(--install)", "wait()", "db"]);
        assert_eq!(read("--server-side false --server-side db"), ["server-side(false)", "server-side()", "db"]);
        assert_eq!(split(&["-f".into()]), Err("-f".into()));
    }
}
