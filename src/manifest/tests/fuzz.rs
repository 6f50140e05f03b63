use fastrand::Rng;
use serde_json::{Value, json};

use crate::manifest::{parse, parse_value};

const PIECES: [&str; 32] = [
    "a", "é", "1", "0x", ".", " ", "  ", "\n", "\n", "\r\n", "\t", ": ", "- ", "? ", ",", "[", "]", "{", "}", "{{",
    "\"", "'", "\\", "#", "|", ">", "&a ", "*a ", "<<: ", "!!int ", "---", "...",
];

fn noise(rng: &mut Rng, pieces: usize) -> String {
    (0..rng.usize(..=pieces)).map(|_| rng.choice(PIECES).unwrap()).collect()
}

fn generate(rng: &mut Rng, depth: usize) -> Value {
    match rng.usize(..if depth == 0 { 5 } else { 7 }) {
        0 => Value::Null,
        1 => json!(rng.bool()),
        2 => json!(rng.i64(..)),
        3 => json!(f64::from(rng.i16(..)) + 0.25),
        // The prefix keeps the YAML 1.2 writer from leaving a YAML 1.1 number unquoted.
        4 => json!(format!("s{}", noise(rng, 4))),
        5 => (0..rng.usize(..4)).map(|_| generate(rng, depth - 1)).collect(),
        _ => (0..rng.usize(..4)).map(|index| (format!("k{index}"), generate(rng, depth - 1))).collect(),
    }
}

#[test]
fn written_values_read_back_with_their_lines() {
    let mut rng = Rng::with_seed(4);
    for _ in 0..500 {
        let value = json!({"body": generate(&mut rng, 4), "last": 1});
        let yaml = serde_yaml::to_string(&value).unwrap();
        for text in [yaml, format!("{value}"), format!("{value:#}"), format!("# YAML\n{value:#}")] {
            let document = parse_value(&text, "f").unwrap_or_else(|e| panic!("{e}\n{text}"));
            assert_eq!(document.value, value, "{text}");
            let line = text.lines().nth(document.locate("/last").line - 1);
            assert!(line.unwrap().contains("last"), "{text}");
        }
    }
}

#[test]
fn noise_gives_objects_or_a_located_error() {
    let mut rng = Rng::with_seed(5);
    for _ in 0..10_000 {
        let head = rng.choice(["", "{", "apiVersion: v1\nkind: Pod\na:\n  b: "]).unwrap();
        let text = head.to_owned() + &noise(&mut rng, 12);
        match parse(&text, "f") {
            Ok(documents) => assert!(documents.iter().all(|d| d.kind() == "Pod"), "{text:?}"),
            Err(error) => {
                let lines = text.split('\n').count();
                assert!((1..=lines + 1).contains(&error.location.line), "{text:?}");
            }
        }
    }
}
