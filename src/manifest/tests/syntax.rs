//! The values expected here are those that kubectl 1.34 reads from the same text.

use serde_json::{Value, json};

use super::{names, object};
use crate::manifest::limits::*;
use crate::manifest::*;

fn value(text: &str) -> Value {
    parse_value(text, "f").unwrap().value
}

fn error(text: &str) -> ManifestError {
    parse(text, "f").unwrap_err()
}

#[test]
fn scalars_follow_yaml_1_1() {
    for (text, expected) in [
        ("[y, Yes, on, N, OFF, oN, 'yes']", json!([true, true, true, false, false, "oN", "yes"])),
        ("[0644, 0o17, 0x1F, -0b11, 1_000, 089]", json!([420, 15, 31, -3, 1000, 89])),
        ("[1.0, 1e3, .5, 6.10, -0.0]", json!([1, 1000, 0.5, 6.1, 0])),
        ("[1:30, 2001-01-01, 1.2.3, 1e400, +inf, 0x]", json!(["1:30", "2001-01-01", "1.2.3", "1e400", "+inf", "0x"])),
        ("[~, Null, nUll, '']", json!([null, null, "nUll", ""])),
        ("[!!str 1, !!int '1', !!float 1, !!binary aGk=, !own 1]", json!(["1", 1, 1, "hi", "1"])),
        ("{1: a, yes: b, 1.50: c, 0x10: d}", json!({"1": "a", "true": "b", "1.5": "c", "16": "d"})),
        ("\u{feff}a: |\r\n  b\r\n  c\r\n", json!({"a": "b\nc\n"})),
        ("{\n\t\"a\":\t[1.0, \"\\ud83d\\ude00\"]}", json!({"a": [1, "😀"]})),
    ] {
        assert_eq!(value(text), expected, "{text}");
    }
}

#[test]
fn brackets_and_quotes_may_ignore_indentation() {
    let text = "s:\n  a: [\n  1,\n\"x\"\n]#c\n  b: 'it''s\nso'\n  c: \"\\\"\n \\\n.\"#c\n  d: 1";
    let document = parse_value(text, "f").unwrap();
    let expected = json!({"a": [1, "x"], "b": "it's so", "c": "\" .", "d": 1});
    assert_eq!(document.value["s"], expected);
    assert_eq!(document.locate("/s/d").line, 11);
}

#[test]
fn a_merge_replaces_the_keys_above_it_and_the_first_source_wins() {
    let text = "a: &a {p: 1, q: 1}\nb: &b {p: 2, r: 2}\nc:\n  p: 0\n  <<: [*a, *b]\n  q: 3\n";
    let document = parse_value(text, "f").unwrap();
    assert_eq!(document.value["c"], json!({"p": 1, "q": 3, "r": 2}));
    assert_eq!(["/c/p", "/c/r", "/c/q"].map(|at| document.locate(at).line), [1, 2, 6]);
}

#[test]
fn streams_and_lists_are_flattened() {
    let json = |name| format!(r#"{{"apiVersion":"v1","kind":"Pod","metadata":{{"name":"{name}"}}}}"#);
    let text = format!(
        "---\n# nothing\n--- # a\n{}---\n{}\n{}\n---\napiVersion: v1\nkind: PodList\nitems:\n\
         - metadata: {{name: d}}\n---\n{{apiVersion: v1, kind: List, items: []}}\n---\n{}",
        object("a"),
        json("b"),
        json("c"),
        object("e").replace("Service", "AllowList"),
    );
    let documents = parse(&text, "f").unwrap();
    assert_eq!(names(&documents), ["a", "b", "c", "d", "e"]);
    assert_eq!((documents[3].kind(), documents[3].api_version()), ("Pod", "v1"));
    let lines: Vec<_> = documents.iter().map(|d| d.location().line).collect();
    assert_eq!(lines, [4, 9, 10, 15, 19]);
}

#[test]
fn whatever_has_a_cluster_among_its_items_is_a_list() {
    let text = "{apiVersion: v1, kind: list, items: [{apiVersion: v1, kind: ScyllaCluster, metadata: {name: a}}]}";
    assert_eq!(names(&parse(text, "f").unwrap()), ["a"]);
}

#[test]
fn keeps_lines_and_spellings() {
    let yaml = "\na/b:\n  - x\n  - v: 6.10\n    w: '1'\n";
    let json = "{\n\"a/b\":\n [\"x\",\n {\"v\": 6.10\n, \"w\": \"1\"}]}";
    for text in [yaml, json] {
        let document = parse_value(text, "f").unwrap();
        let pointers = ["/a~1b", "/a~1b/0", "/a~1b/1/w", "/a~1b/1/absent/too", "/a~1b/7"];
        assert_eq!(pointers.map(|at| document.locate(at).line), [2, 3, 5, 4, 2]);
        assert_eq!(document.spelling("/a~1b/1/v"), Some("6.10"));
        assert_eq!(document.spelling("/a~1b/1/w"), None);
    }
    assert_eq!(Document::new(json!({}), "live").locate("/a").to_string(), "live");
}

#[test]
fn errors_name_the_line_and_the_cause() {
    for (tail, expected) in [
        ("a: b: c", "f:5: invalid YAML: mapping values"),
        ("kind: Pod", "f:5: duplicate key `kind`, first set on line 2"),
        ("a: &a [*a]", "f:5: invalid YAML: an anchor contains"),
        ("a: .inf", "f:5: invalid YAML: infinity"),
        ("a: 1\0\nb: 2", "f:5: invalid YAML: control characters"),
        ("# note\u{2028}a: 1", "f:5: invalid YAML: an invisible line break"),
        ("*/a: 1", "f:5: invalid YAML: put a key that starts with `*` in quotes"),
        ("--- a", "f:5: invalid YAML: only a comment"),
        ("...\na: 1", "f:6: invalid YAML: a new document"),
        ("  namespace: no", "f:5: metadata.namespace must be a string"),
        ("  labels: {a: 1}", "f:5: metadata.labels.a must be a string"),
        ("---\n- a", "f:6: expected a Kubernetes object, found a list"),
        ("---\nspec: {}", "f:6: not a whole Kubernetes object: `kind`"),
        ("---\n{\"a\": 1,\n\"a\": 2}", "f:7: duplicate key `a`"),
        ("---\n{\"a\": 1\n\"b\": 2}", "f:7: invalid JSON: expected `,`"),
    ] {
        let error = error(&(object("a") + tail)).to_string();
        assert!(error.starts_with(expected), "{tail}: {error}");
    }
    let second = parse_value("a: 1\n---\nb: 1", "f").unwrap_err();
    assert_eq!(second.to_string(), "f:3: expected one document, found a second");
}

#[test]
fn tells_a_helm_template_from_braces_in_text() {
    for tail in
        ["a: {{ .x }}", "{{- if .x }}\na: 1\n{{- end }}", "a: db-{{ .Release.Name }}", "a: \"{{ include \"b\" . }}\""]
    {
        let error = error(&(object("a") + tail));
        assert!(matches!(error.cause, Cause::Template) && error.location.line == 5, "{error}");
    }
    for tail in ["a: '{{ .Values.x }}'", "a: |\n  {{ .Values.x }}", "a: pod {{ $labels.pod }}"] {
        assert!(parse(&(object("a") + tail), "f").is_ok(), "{tail}");
    }
    let quoted = error(&(object("a").replace("Service", "ScyllaCluster") + "spec:\n  a: ['{{ .Values.x }}']"));
    assert!(matches!(quoted.cause, Cause::Template) && quoted.location.line == 6, "{quoted}");
}

#[test]
fn errors_never_quote_a_secret() {
    for data in ["hunter2: a\n  hunter2: b", "a: !!int hunter2", "a: *hunter2", "a: \"hunter2", "a: @hunter2"] {
        let error = error(&format!("stringData:\n  {data}\nkind: Secret\n")).to_string();
        assert!(!error.contains("hunter") && !error.contains('@'), "{error}");
    }
}

#[test]
fn limits_hold() {
    let cause = |text: &str| error(text).cause;
    for opener in ["[", "- ", "{\"a\":", "? "] {
        assert!(matches!(cause(&opener.repeat(100_000)), Cause::TooDeep), "{opener}");
    }
    let nested = |levels, inside| format!("{}{inside}{}", "[".repeat(levels), "]".repeat(levels));
    assert!(value(&nested(MAX_NESTING, "")).is_array());
    let stacked = format!("a: &a {}\nb: {}", nested(60, ""), nested(60, "*a"));
    assert!(matches!(cause(&stacked), Cause::TooDeep));

    let double = |level| format!("a{level}: &a{level} [*a{0}, *a{0}]\n", level - 1);
    let laughs = "a0: &a0 x\n".to_owned() + &(1..60).map(double).collect::<String>();
    assert!(matches!(cause(&laughs), Cause::TooManyAliases));
    let long = format!("a: &a {}\nb: [{}]", "x".repeat(50_000), "*a,".repeat(1000));
    assert!(matches!(cause(&long), Cause::TooManyAliases));

    assert!(matches!(cause(&" ".repeat(MAX_FILE_BYTES + 1)), Cause::TooLarge));
}

#[test]
fn too_many_values_are_refused_by_their_punctuation() {
    for (item, values) in [("- a: 1\n", 3), ("{\"a\":1},", 10), ("{\"a\": 1},\n", 10)] {
        assert!(check_values(&item.repeat(MAX_VALUES / values)).is_ok(), "{item}");
        assert!(matches!(error(&item.repeat(MAX_VALUES / values + 2)).cause, Cause::TooManyValues), "{item}");
    }
}

#[test]
fn what_pasting_leaves_behind_is_named() {
    for (text, cause) in [
        ("```yaml\nkind: A\n```\n", "f:1: invalid YAML: remove the Markdown code fence"),
        ("a: 1\nb:\u{a0}2\nc: 3\n", "f:2: invalid YAML: replace the no-break space with a plain one"),
        ("// note\n{\n  \"a\": 1\n}\n", "f:1: invalid YAML: `//` starts no comment in YAML or JSON"),
    ] {
        assert_eq!(error(text).to_string(), cause);
    }
}
