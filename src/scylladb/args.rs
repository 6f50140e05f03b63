//! `scyllaArgs` as the operator's sidecar splits it, which is not how a shell would.
//!
//! The splitting is the same in every release. What a release then does with a flag is not
//! decided here.

use std::collections::BTreeMap;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Parsed {
    /// Values by flag name, without the dashes. A value keeps its quotes, as in the sidecar.
    pub flags: BTreeMap<String, Option<String>>,
    /// In the order of the text.
    pub notes: Vec<Note>,
}

/// A place where the result may not be what was meant.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Note {
    /// `--dc us-east-1` gives `us`. Written with `=`, it stays whole.
    CutAtHyphen { flag: String, written: String, kept: String },
    /// `--a`, but also `--a=` and `--a -1`. `lost` is the number that was not taken as its value.
    Valueless { flag: String, lost: Option<String> },
    /// The last one wins, even for an option that takes a list.
    Repeated { flag: String, lost: Option<String> },
    /// A word that belongs to no flag: a second value, or a short option.
    StrayWord { word: String },
    /// `--a="x y"` breaks the shell line that the image builds.
    QuotedBlank { flag: String },
    /// Only a space or `=` ends a name, so a tab or line break becomes part of it.
    BlankInName { flag: String },
}

impl Parsed {
    /// The value that ScyllaDB receives, that is, without double quotes around it.
    pub fn value(&self, name: &str) -> Option<&str> {
        let value = self.flags.get(name)?.as_deref()?;
        let unquoted = value.strip_prefix('"').and_then(|v| v.strip_suffix('"'));
        Some(unquoted.unwrap_or(value))
    }

    fn add(&mut self, name: &str, value: Option<&str>) {
        let flag = || name.to_owned();
        if name.contains(is_blank) {
            self.notes.push(Note::BlankInName { flag: flag() });
        }
        if value.is_some_and(|value| value.contains(is_blank)) {
            self.notes.push(Note::QuotedBlank { flag: flag() });
        }
        let value = value.map(|value| value.trim().to_owned());
        if let Some(lost) = self.flags.insert(flag(), value) {
            self.notes.push(Note::Repeated { flag: flag(), lost });
        }
    }

    /// Accounts for the text between a flag and the next one.
    fn note_gap(&mut self, name: &str, value: Option<&str>, mut gap: &str) {
        let flag = name.to_owned();
        match value {
            None => {
                gap = gap.strip_prefix('=').unwrap_or(gap).trim_start_matches(is_blank);
                let word = run(gap, is_blank);
                let lost = word.parse::<f64>().is_ok().then(|| word.to_owned());
                gap = &gap[lost.as_ref().map_or(0, String::len)..];
                self.notes.push(Note::Valueless { flag, lost });
            }
            Some(kept) if gap.starts_with('-') => {
                let tail = run(gap, is_blank);
                gap = &gap[tail.len()..];
                let written = format!("{kept}{tail}");
                let kept = kept.to_owned();
                self.notes.push(Note::CutAtHyphen { flag, written, kept });
            }
            Some(_) => {}
        }
        self.note_strays(gap);
    }

    fn note_strays(&mut self, gap: &str) {
        let words = gap.split_ascii_whitespace().map(str::to_owned);
        self.notes.extend(words.map(|word| Note::StrayWord { word }));
    }
}

pub fn parse(text: &str) -> Parsed {
    let mut parsed = Parsed::default();
    let (gap, mut rest) = split_at_flag(text);
    parsed.note_strays(gap);
    while let Some(flag) = rest.strip_prefix("--") {
        let name = run(flag, ends_name);
        let after_name = &flag[name.len()..];
        let (value, after_value) = match value(after_name) {
            Some((value, after)) => (Some(value), after),
            None => (None, after_name),
        };
        let gap;
        (gap, rest) = split_at_flag(after_value);
        parsed.add(name, value);
        parsed.note_gap(name, value, gap);
    }
    parsed
}

/// A flag starts at any `--` with a name after it, even within a word.
fn split_at_flag(text: &str) -> (&str, &str) {
    let is_start = |bytes: &[u8]| matches!(bytes, [b'-', b'-', next] if !ends_name(char::from(*next)));
    let start = text.as_bytes().windows(3).position(is_start);
    text.split_at(start.unwrap_or(text.len()))
}

/// The value at the start of what follows a name, and the text after it.
fn value(text: &str) -> Option<(&str, &str)> {
    let (text, unquoted) = match text.strip_prefix('=') {
        Some(text) => (text, run(text, is_blank)),
        None => {
            let text = text.trim_start_matches(is_blank);
            (text, detached_value(text))
        }
    };
    let length = quoted_length(text).unwrap_or(unquoted.len());
    (length > 0).then(|| text.split_at(length))
}

fn quoted_length(text: &str) -> Option<usize> {
    let inside = text.strip_prefix('"')?.find('"')?;
    (inside > 0).then_some(inside + 2)
}

/// After a blank, a value ends at a hyphen. It may start with one if a digit and at least one
/// more character follow.
fn detached_value(text: &str) -> &str {
    let ends_value = |c| is_blank(c) || c == '-';
    let Some(unsigned) = text.strip_prefix('-') else {
        return run(text, ends_value);
    };
    let magnitude = run(unsigned, ends_value);
    match magnitude.strip_prefix('.').unwrap_or(magnitude).as_bytes() {
        [b'0'..=b'9', _, ..] => &text[..=magnitude.len()],
        _ => "",
    }
}

fn run(text: &str, ends: impl Fn(char) -> bool) -> &str {
    &text[..text.find(ends).unwrap_or(text.len())]
}

fn ends_name(c: char) -> bool {
    matches!(c, '=' | ' ')
}

fn is_blank(c: char) -> bool {
    c.is_ascii_whitespace()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn notes(text: &str) -> Vec<Note> {
        parse(text).notes
    }

    #[test]
    fn ordinary_arguments_need_no_note() {
        let parsed = parse(" --smp 2 --dc=us-east-1\n--dir=\"/a\" --nice -10 --map a=b ");
        assert_eq!(parsed.notes, []);
        let values = ["smp", "dc", "dir", "nice", "map"].map(|name| parsed.value(name).unwrap());
        assert_eq!(values, ["2", "us-east-1", "/a", "-10", "a=b"]);
        assert_eq!(parsed.flags["dir"].as_deref(), Some("\"/a\""));
    }

    #[test]
    fn a_detached_value_is_cut_at_a_hyphen() {
        let flag = "dc".into();
        let written = "us-east-1".into();
        let kept = "us".into();
        assert_eq!(notes("--dc us-east-1 --a=1"), [Note::CutAtHyphen { flag, written, kept }]);
        assert_eq!(parse("--dc us-east-1").value("dc"), Some("us"));
    }

    #[test]
    fn flags_without_a_value() {
        for (text, lost) in [("--a", None), ("--a=", None), ("--a --b=1", None), ("--a -1", Some("-1"))] {
            let flag = "a".into();
            let lost = lost.map(String::from);
            assert_eq!(notes(text), [Note::Valueless { flag, lost }], "{text}");
            assert!(parse(text).flags.contains_key("a") && parse(text).value("a").is_none());
        }
    }

    #[test]
    fn the_last_of_a_repeated_flag_wins() {
        let flag = "f".into();
        let lost = Some("udf".into());
        assert_eq!(notes("--f=udf --f cdc"), [Note::Repeated { flag, lost }]);
        assert_eq!(parse("--f=udf --f cdc").value("f"), Some("cdc"));
    }

    #[test]
    fn stray_words_are_dropped_and_single_quotes_do_not_group() {
        let strays = ["-c", "2", "y'"].map(|word| Note::StrayWord { word: word.into() });
        assert_eq!(notes("-c 2 --a='x y'"), strays);
    }

    #[test]
    fn blanks_where_they_do_harm() {
        assert_eq!(notes("--a=\"x y\""), [Note::QuotedBlank { flag: "a".into() }]);
        assert_eq!(notes("--a\n--b=1"), [Note::BlankInName { flag: "a\n--b".into() }]);
    }

    #[test]
    fn fuzzed_text_is_either_kept_or_noted() {
        let pieces = ["--", "--", "-", " ", " ", "=", "\"", "'", "\n", "\t", ".", "1", "a", "b", "é"];
        let mut rng = fastrand::Rng::with_seed(1);
        let letters = |text: &str| text.matches(['1', 'a', 'b', 'é']).count();
        let mut clean = 0;
        for _ in 0..20_000 {
            let text: String = (0..rng.usize(..12)).map(|_| rng.choice(pieces).unwrap()).collect();
            let parsed = parse(&text);
            let flags = parsed.flags.iter();
            let sent = flags.map(|(name, value)| format!("--{name}={} ", value.as_deref().unwrap_or("")));
            let sent: String = sent.collect();
            assert!(letters(&sent) <= letters(&text), "{text:?}");
            if parsed.notes.is_empty() && !parsed.flags.is_empty() {
                clean += 1;
                assert_eq!(letters(&sent), letters(&text), "{text:?}");
                assert!(parse(&sent).flags.keys().eq(parsed.flags.keys()) || text.contains('"'));
            }
        }
        assert!(clean > 100);
    }
}
