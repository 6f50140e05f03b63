//! Which proxy the environment names for a server, by the rules of Go and so of kubectl.

use std::net::IpAddr;

use http::Uri;
use ipnet::IpNet;

/// `variable` reads the environment.
pub fn from_environment(server: &Uri, variable: impl Fn(&str) -> Option<String>) -> Option<String> {
    let in_either_case = |name: &str| {
        [name.to_owned(), name.to_lowercase()].iter().filter_map(|name| variable(name)).find(|value| !value.is_empty())
    };
    let (name, usual_port) =
        if server.scheme_str() == Some("http") { ("HTTP_PROXY", 80) } else { ("HTTPS_PROXY", 443) };
    let proxy = in_either_case(name)?;

    let host = server.host()?.trim_matches(['[', ']']).to_lowercase();
    if host == "localhost" || address(&host).is_some_and(|address| address.is_loopback()) {
        return None;
    }
    let port = server.port_u16().unwrap_or(usual_port);
    let exceptions = in_either_case("NO_PROXY").unwrap_or_default().to_lowercase();
    if exceptions.split(',').any(|entry| matches(entry.trim(), &host, port)) {
        return None;
    }
    Some(proxy)
}

/// An entry of `NO_PROXY` that makes no sense matches nothing.
fn matches(entry: &str, host: &str, port: u16) -> bool {
    if entry == "*" {
        return true;
    }
    if let Ok(network) = entry.parse::<IpNet>() {
        return address(host).is_some_and(|address| network.contains(&address));
    }
    let (name, its_port) = match entry.rsplit_once(':') {
        Some((name, its_port)) if address(entry).is_none() => (name.trim_matches(['[', ']']), its_port),
        _ => (entry, ""),
    };
    if name.is_empty() || !(its_port.is_empty() || its_port == port.to_string()) {
        return false;
    }
    if address(host).is_some() {
        return address(host) == address(name);
    }
    // `example.com` is that host and all below it; `.example.com` and `*.example.com` are only those below.
    match name.strip_prefix("*.").or(name.strip_prefix('.')) {
        Some(domain) => host.ends_with(&format!(".{domain}")),
        None => host == name || host.ends_with(&format!(".{name}")),
    }
}

fn address(text: &str) -> Option<IpAddr> {
    text.parse().ok().map(|address: IpAddr| address.to_canonical())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn proxy(server: &str, environment: &[(&str, &str)]) -> Option<String> {
        let variable =
            |name: &str| environment.iter().find(|(key, _)| *key == name).map(|(_, value)| value.to_string());
        from_environment(&server.parse().unwrap(), variable)
    }

    #[test]
    fn the_scheme_chooses_the_variable_and_upper_case_wins() {
        let all = [("HTTPS_PROXY", "a"), ("https_proxy", "b"), ("HTTP_PROXY", ""), ("http_proxy", "c")];
        assert_eq!(proxy("https://example.com", &all).unwrap(), "a");
        assert_eq!(proxy("http://example.com", &all).unwrap(), "c");
        assert_eq!(proxy("https://example.com", &all[2..]), None);
    }

    #[test]
    fn loopback_and_what_no_proxy_lists_are_reached_directly() {
        let cases = [
            ("localhost:6443", "", true),
            ("127.8.0.1", "", true),
            ("[::1]:6443", "", true),
            ("api.example.com", "", false),
            ("api.example.com", "other, *", true),
            ("api.example.com", "EXAMPLE.com", true),
            ("example.com", "example.com", true),
            ("badexample.com", "example.com", false),
            ("api.example.com", ".example.com", true),
            ("api.example.com", "*.example.com", true),
            ("example.com", ".example.com,*.example.com", false),
            ("example.com", "example.com:443", true),
            ("example.com:6443", "example.com:443", false),
            ("192.0.2.7", "192.0.2.0/24", true),
            ("192.0.2.7", "192.0.2.8,2.7,198.51.100.0/24", false),
            ("192.0.2.7:6443", "192.0.2.7:6443", true),
            ("[2001:db8::1]", "2001:db8:0::1", true),
            ("[2001:db8::1]:6443", "[2001:db8::1]:6443", true),
            ("example.com", "10.0.0.0/99,<local>,:443,,a:b", false),
        ];
        for (server, exceptions, is_direct) in cases {
            let chosen = proxy(&format!("https://{server}"), &[("HTTPS_PROXY", "p"), ("no_proxy", exceptions)]);
            assert_eq!(chosen.is_none(), is_direct, "{server} with {exceptions:?}");
        }
    }
}
