//! Kubernetes resource quantities, and the spelling that Kubernetes gives them.

use std::fmt;
use std::str::FromStr;

use serde_json::Value;

const NANO: u128 = 1_000_000_000;
/// 1000E, the first amount that has no suffix.
const LIMIT: u128 = NANO * 10u128.pow(21);
const DECIMAL_SUFFIXES: [&str; 10] = ["n", "u", "m", "", "k", "M", "G", "T", "P", "E"];
const BINARY_SUFFIXES: [&str; 6] = ["Ki", "Mi", "Gi", "Ti", "Pi", "Ei"];
const MAX_SPELLING: usize = 48;

/// An amount such as `500m` or `8Gi`.
///
/// Two quantities are equal if Kubernetes writes them alike: `8192Mi` equals `8Gi`, but
/// `8589934592` does not. Compare [`millis`](Self::millis) for the amount alone.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Quantity {
    nanos: i128,
    /// ASCII, padded with blanks, so that the type is `Copy`.
    spelling: [u8; MAX_SPELLING],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum QuantityError {
    #[error("not a quantity such as 2, 500m or 8Gi")]
    Malformed,
    #[error("unknown unit; use m, k, M, G, T, P, E, Ki, Mi, Gi, Ti, Pi or Ei")]
    UnknownSuffix,
    #[error("the quantity is out of range")]
    OutOfRange,
}

impl Quantity {
    pub fn parse(text: &str) -> Result<Self, QuantityError> {
        let literal = Literal::split(text)?;
        let magnitude = literal.nanos().ok_or(QuantityError::OutOfRange)?;
        let sign = if text.starts_with('-') { -1 } else { 1 };
        let written = match magnitude {
            0 => "0".to_owned(),
            _ if literal.passes_for_canonical() && text.len() <= MAX_SPELLING => text.to_owned(),
            _ if sign < 0 => format!("-{}", canonical(magnitude, literal.unit)),
            _ => canonical(magnitude, literal.unit),
        };
        let mut bytes = written.bytes();
        Ok(Self { nanos: sign * magnitude as i128, spelling: std::array::from_fn(|_| bytes.next().unwrap_or(b' ')) })
    }

    /// From a JSON string or number.
    pub fn from_json(value: &Value) -> Result<Self, QuantityError> {
        match value {
            Value::String(text) => Self::parse(text.trim()),
            Value::Number(number) => Self::parse(&number.to_string()),
            _ => Err(QuantityError::Malformed),
        }
    }

    /// The amount in thousandths, rounded away from zero.
    pub fn millis(self) -> i128 {
        self.nanos.signum() * self.nanos.unsigned_abs().div_ceil(1_000_000) as i128
    }
}

impl FromStr for Quantity {
    type Err = QuantityError;

    fn from_str(text: &str) -> Result<Self, QuantityError> {
        Self::parse(text)
    }
}

impl fmt::Display for Quantity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(str::from_utf8(self.spelling.trim_ascii_end()).unwrap_or_default())
    }
}

impl fmt::Debug for Quantity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Quantity({self})")
    }
}

#[derive(Clone, Copy)]
enum Unit {
    /// A power of ten, written as a suffix.
    Decimal(i64),
    /// A power of ten, written as `e3`.
    Exponent(i64),
    /// A power of 1024.
    Binary(u32),
}

impl Unit {
    fn parse(suffix: &str) -> Option<Self> {
        let position = |suffixes: &[&str]| suffixes.iter().position(|known| *known == suffix);
        if let Some(index) = position(&DECIMAL_SUFFIXES) {
            return Some(Self::Decimal(3 * index as i64 - 9));
        }
        if let Some(index) = position(&BINARY_SUFFIXES) {
            return Some(Self::Binary(index as u32 + 1));
        }
        let exponent: i32 = suffix.strip_prefix(['e', 'E'])?.parse().ok()?;
        Some(Self::Exponent(exponent.into()))
    }
}

/// A quantity as written, without its sign and leading zeros.
struct Literal<'a> {
    whole: &'a str,
    fraction: &'a str,
    unit: Unit,
}

impl<'a> Literal<'a> {
    fn split(text: &'a str) -> Result<Self, QuantityError> {
        let (whole, rest) = split_digits(text.strip_prefix(['+', '-']).unwrap_or(text));
        let (fraction, suffix) = rest.strip_prefix('.').map_or(("", rest), split_digits);
        if whole.is_empty() && fraction.is_empty() {
            return Err(QuantityError::Malformed);
        }
        Ok(Self {
            whole: whole.trim_start_matches('0'),
            fraction,
            unit: Unit::parse(suffix).ok_or(QuantityError::UnknownSuffix)?,
        })
    }

    /// The amount in billionths, rounded up.
    fn nanos(&self) -> Option<u128> {
        let (factor, exponent) = match self.unit {
            Unit::Decimal(exponent) | Unit::Exponent(exponent) => (1, exponent),
            Unit::Binary(power) => (1024u128.pow(power), 0),
        };
        // Long multiplication, since there may be more digits than any integer holds.
        let digits = self.whole.bytes().chain(self.fraction.bytes()).rev();
        let mut digits = digits.map(|digit| u128::from(digit - b'0'));
        let mut place = exponent + 9 - self.fraction.len() as i64;
        let mut nanos = 0u128;
        let mut carry = 0;
        let mut inexact = false;
        while let Some(digit) = digits.next().or((carry > 0).then_some(0)) {
            let product = digit * factor + carry;
            carry = product / 10;
            match product % 10 {
                0 => {}
                _ if place < 0 => inexact = true,
                digit => nanos += digit * 10u128.pow(place.min(31) as u32),
            }
            nanos = nanos.min(LIMIT);
            place += 1;
        }
        nanos += u128::from(inexact);
        match self.unit {
            Unit::Binary(_) => Some(nanos.min(i64::MAX as u128 * NANO)),
            _ => (nanos < LIMIT).then_some(nanos),
        }
    }

    /// Kubernetes keeps the text if a quick test takes it for canonical, as it does `1.500`.
    fn passes_for_canonical(&self) -> bool {
        let digits = format!("{}{}", self.whole, self.fraction);
        match self.unit {
            Unit::Binary(power) => {
                self.fraction.is_empty()
                    && digits.len() + 3 * power as usize <= 14
                    && digits.parse().is_ok_and(|n: u64| !n.is_multiple_of(8))
            }
            Unit::Decimal(exponent) | Unit::Exponent(exponent) => {
                let scale = exponent - self.fraction.len() as i64;
                !self.whole.is_empty()
                    && digits.len() <= 18
                    && !digits.ends_with("000")
                    && scale >= -9
                    && scale % 3 == 0
            }
        }
    }
}

fn split_digits(text: &str) -> (&str, &str) {
    text.split_at(text.bytes().take_while(u8::is_ascii_digit).count())
}

/// A whole number with the largest suffix of the same family. `nanos` is not zero.
fn canonical(nanos: u128, unit: Unit) -> String {
    if matches!(unit, Unit::Binary(_)) && nanos >= 1024 * NANO && nanos.is_multiple_of(NANO) {
        return match factor_out(nanos / NANO, 1024) {
            (number, 0) => number.to_string(),
            (number, power) => format!("{number}{}", BINARY_SUFFIXES[power - 1]),
        };
    }
    let (number, power) = factor_out(nanos, 1000);
    match (unit, 3 * power as i64 - 9) {
        (Unit::Exponent(_), exponent) if exponent != 0 => format!("{number}e{exponent}"),
        _ => format!("{number}{}", DECIMAL_SUFFIXES[power]),
    }
}

fn factor_out(mut number: u128, base: u128) -> (u128, usize) {
    let mut power = 0;
    while number.is_multiple_of(base) {
        number /= base;
        power += 1;
    }
    (number, power)
}

/// The size of a quantity in thousandths, if it is one.
pub fn millis(quantity: &Value) -> Option<i128> {
    Quantity::from_json(quantity).ok().map(|quantity| quantity.millis())
}
