//! The spellings that Kubernetes and the operator's webhook accept.

use std::sync::LazyLock;

use regex::Regex;

fn is_word(text: &str, max: usize, edge: impl Fn(char) -> bool + Copy, inner: &str) -> bool {
    text.len() <= max
        && text.starts_with(edge)
        && text.ends_with(edge)
        && text.chars().all(|c| edge(c) || inner.contains(c))
}

fn is_lower_alphanumeric(c: char) -> bool {
    c.is_ascii_lowercase() || c.is_ascii_digit()
}

pub fn is_dns_label(text: &str) -> bool {
    is_word(text, 63, is_lower_alphanumeric, "-")
}

pub fn is_dns_subdomain(text: &str) -> bool {
    text.len() <= 253 && text.split('.').all(|part| is_word(part, 253, is_lower_alphanumeric, "-"))
}

pub fn is_label_value(text: &str) -> bool {
    text.is_empty() || is_word(text, 63, |c| c.is_ascii_alphanumeric(), "-_.")
}

pub fn is_label_key(text: &str) -> bool {
    let (prefix, name) = text.split_once('/').unwrap_or(("a", text));
    is_dns_subdomain(prefix) && !name.is_empty() && is_label_value(name)
}

pub fn is_annotation_key(text: &str) -> bool {
    is_label_key(&text.to_lowercase())
}

/// A name, a tag and perhaps a digest.
pub fn is_tagged_image(text: &str) -> bool {
    static IMAGE: LazyLock<Option<Regex>> = LazyLock::new(|| {
        let host = r"[a-zA-Z0-9.-]+(:\d+)?/";
        let part = "[a-z0-9]+(([._]|__|-+)[a-z0-9]+)*";
        Regex::new(&format!(r"(?-u)^({host})?{part}(/{part})*:\w[\w.-]*(@[a-z0-9]+:[0-9a-f]+)?$")).ok()
    });
    IMAGE.as_ref().is_some_and(|image| image.is_match(text))
}

/// Five or six fields, the first then being seconds, or a descriptor such as `@daily`.
pub fn is_cron(text: &str) -> bool {
    const MONTHS: &str = "jan feb mar apr may jun jul aug sep oct nov dec";
    const DAYS: &str = "sun mon tue wed thu fri sat";
    const BOUNDS: [(u32, u32, &str); 6] =
        [(0, 59, ""), (0, 59, ""), (0, 23, ""), (1, 31, ""), (1, 12, MONTHS), (0, 6, DAYS)];
    if let Some(descriptor) = text.strip_prefix('@') {
        let named = ["yearly", "annually", "monthly", "weekly", "daily", "midnight", "hourly"].contains(&descriptor);
        return named || descriptor.strip_prefix("every ").is_some_and(|every| every.ends_with(['s', 'm', 'h']));
    }
    let is_range = |range: &str, (low, high, names): (u32, u32, &str)| {
        let number = |word: &str| {
            let by_name = (low..).zip(names.split_whitespace()).find(|(_, name)| name.eq_ignore_ascii_case(word));
            by_name.map(|(number, _)| number).or(word.parse().ok()).filter(|number| (low..=high).contains(number))
        };
        let (span, step) = range.split_once('/').unwrap_or((range, "1"));
        let (first, last) = span.split_once('-').unwrap_or((span, span));
        let ordered = number(first).zip(number(last)).is_some_and(|(first, last)| first <= last);
        step.parse().is_ok_and(|step: u32| step > 0) && (matches!(span, "*" | "?") || ordered)
    };
    let fields: Vec<_> = text.split_whitespace().collect();
    let mut bounded = fields.iter().rev().zip(BOUNDS.into_iter().rev());
    matches!(fields.len(), 5 | 6)
        && bounded.all(|(field, bounds)| field.split(',').all(|range| is_range(range, bounds)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn knows_cron() {
        for good in ["0 3 * * *", "*/5 0 3 1-15 JAN,feb sun", "@daily", "@every 12h"] {
            assert!(is_cron(good), "{good}");
        }
        for bad in ["", "0 3 * *", "60 * * * *", "0 3 * * 7", "@sometimes", "TZ=UTC 0 3 * * *"] {
            assert!(!is_cron(bad), "{bad}");
        }
    }

    #[test]
    fn knows_images() {
        assert!(is_tagged_image("registry.example.com:5000/db/scylla:6.2.2@sha256:ab12"));
        assert!(!is_tagged_image("docker.io/ScyllaDB/scylla:6.2.2"));
        assert!(!is_tagged_image("scylladb/scylla:"));
    }
}
