//! The type of a YAML scalar, by the YAML 1.1 rules that kubectl applies.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::Value;

use super::Cause;

/// The value of an unquoted scalar, or `None` if it is a string. Timestamps are strings.
pub(super) fn plain(text: &str) -> Result<Option<Value>, Cause> {
    Ok(match text {
        "" | "~" | "null" | "Null" | "NULL" => Some(Value::Null),
        "y" | "Y" | "yes" | "Yes" | "YES" | "true" | "True" | "TRUE" | "on" | "On" | "ON" => Some(true.into()),
        "n" | "N" | "no" | "No" | "NO" | "false" | "False" | "FALSE" | "off" | "Off" | "OFF" => Some(false.into()),
        ".nan" | ".NaN" | ".NAN" | ".inf" | ".Inf" | ".INF" | "+.inf" | "+.Inf" | "+.INF" | "-.inf" | "-.Inf"
        | "-.INF" => {
            return Err(Cause::Yaml("infinity and NaN have no JSON form".into()));
        }
        _ => number(text),
    })
}

/// The value of a scalar with a standard tag such as `!!int`, or `None` if it is a string.
pub(super) fn tagged(tag: &str, text: &str) -> Result<Option<Value>, Cause> {
    let value = match tag {
        "null" => plain(text)?.filter(Value::is_null),
        "bool" => plain(text)?.filter(Value::is_boolean),
        "int" => integer(&text.replace('_', "")).map(|_| number(text)).unwrap_or_default(),
        "float" => number(text),
        "binary" => binary(text),
        _ => return Ok(None),
    };
    let mismatch = || Cause::Yaml(format!("the value does not fit its tag !!{tag}"));
    value.map(Some).ok_or_else(mismatch)
}

/// kubectl sends `1.0` as `1`, so a whole float is an integer by the time the server sees it.
pub(super) fn float(number: f64) -> Value {
    if number.fract() == 0.0 && number.abs() < i64::MAX as f64 {
        Value::from(number as i64)
    } else {
        Value::from(number)
    }
}

fn number(text: &str) -> Option<Value> {
    if !text.starts_with(|c: char| c.is_ascii_digit() || matches!(c, '+' | '-' | '.')) {
        return None;
    }
    let digits = text.replace('_', "");
    if let Some(integer) = integer(&digits) {
        return Some(i64::try_from(integer).map_or_else(|_| float(integer as f64), Value::from));
    }
    let number: f64 = digits.parse().ok()?;
    number.is_finite().then(|| float(number))
}

fn integer(text: &str) -> Option<i128> {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let (radix, digits) = match unsigned.as_bytes() {
        [b'0', b'x' | b'X', ..] => (16, &unsigned[2..]),
        [b'0', b'o' | b'O', ..] => (8, &unsigned[2..]),
        [b'0', b'b' | b'B', ..] => (2, &unsigned[2..]),
        [b'0', ..] => (8, unsigned),
        _ => (10, unsigned),
    };
    if digits.starts_with('+') {
        return None;
    }
    let magnitude = i128::from(u64::from_str_radix(digits, radix).ok()?);
    let sign = if text.starts_with('-') { -1 } else { 1 };
    Some(sign * magnitude)
}

fn binary(text: &str) -> Option<Value> {
    let bytes = BASE64_STANDARD.decode(text.replace('\n', "")).ok()?;
    Some(String::from_utf8_lossy(&bytes).into())
}
