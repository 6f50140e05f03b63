use serde_json::json;

use super::quantity::{Quantity, QuantityError};

fn quantity(text: &str) -> Quantity {
    Quantity::parse(text).unwrap()
}

#[test]
fn is_written_as_kubernetes_writes_it() {
    for (text, written) in [
        ("2000m", "2"),
        ("0.5", "500m"),
        ("8192Mi", "8Gi"),
        ("1.5Gi", "1536Mi"),
        ("8589934592", "8589934592"),
        ("1000", "1k"),
        ("0.5Ki", "512"),
        ("1.1Ki", "1126400m"),
        ("1e4", "10e3"),
        ("-0Gi", "0"),
        ("0.1n", "1n"),
        ("9Ei", "9223372036854775807"),
        ("1.50", "1500m"),
        ("1.500", "1.500"),
        ("+1", "+1"),
    ] {
        assert_eq!(quantity(text).to_string(), written, "{text}");
    }
}

#[test]
fn amounts_round_up_to_thousandths() {
    assert_eq!(quantity("8Gi").millis(), 8_589_934_592_000);
    assert_eq!(quantity("1001u").millis(), 2);
    assert_eq!(Quantity::from_json(&json!(0.25)), Ok(quantity("250m")));
    assert_eq!(Quantity::from_json(&json!(2)), Ok(quantity("2000m")));
}

#[test]
fn refuses_what_is_no_quantity() {
    use QuantityError::*;
    for (text, error) in [
        ("", Malformed),
        ("Gi", Malformed),
        ("8GB", UnknownSuffix),
        ("8 Gi", UnknownSuffix),
        ("1K", UnknownSuffix),
        ("1e999999999", OutOfRange),
    ] {
        assert_eq!(Quantity::parse(text), Err(error), "{text}");
    }
    assert_eq!(Quantity::from_json(&json!(true)), Err(Malformed));
}

#[test]
fn the_written_form_is_stable_and_keeps_the_amount() {
    let pieces = ["0", "000", "1", "5", "8", "1024", "999999999", ".", "-", "e", "é"];
    let suffixes = ["", "n", "m", "k", "G", "E", "Ki", "Gi", "Ei", "e3", "E-2"];
    let mut rng = fastrand::Rng::with_seed(6);
    let mut valid = 0;
    for _ in 0..20_000 {
        let mut text: String = (0..rng.usize(..6)).map(|_| rng.choice(pieces).unwrap()).collect();
        text += rng.choice(suffixes).unwrap();
        let Ok(first) = Quantity::parse(&text) else {
            continue;
        };
        valid += 1;
        let second = quantity(&first.to_string());
        assert_eq!(second.millis(), first.millis(), "{text}");
        // A binary amount that fits no suffix comes back as a decimal one, which then settles.
        assert_eq!(quantity(&second.to_string()), second, "{text}");
        assert!(second == first || text.ends_with('i'), "{text}");
    }
    assert!(valid > 5000);
}
