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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn knows_images() {
        assert!(is_tagged_image("registry.example.com:5000/db/scylla:6.2.2@sha256:ab12"));
        assert!(!is_tagged_image("docker.io/ScyllaDB/scylla:6.2.2"));
        assert!(!is_tagged_image("scylladb/scylla:"));
    }
}
