//! Chooses the responses of one service from a recording that has others too.

/// Which requests to audit. An empty list admits any.
///
/// ```
/// use hephkit_codegen::audit::Filter;
///
/// let filter = Filter { hosts: vec!["*.acme.example".into()], paths: vec!["/v1".into()] };
/// assert!(filter.admits("https://api.acme.example/v1/orders?page=2"));
/// assert!(!filter.admits("https://api.acme.example/v10/orders"));
/// assert!(!filter.admits("https://fonts.example/v1"));
/// ```
#[derive(Clone, Debug, Default)]
pub struct Filter {
    /// Host names, each with or without a port. `*.` in front stands for any subdomain.
    pub hosts: Vec<String>,
    /// Paths, each of which admits itself and all below it.
    pub paths: Vec<String>,
}

impl Filter {
    /// Whether `url` has one of the hosts and one of the paths.
    pub fn admits(&self, url: &str) -> bool {
        let (authority, path) = authority_and_path(url);
        (self.hosts.is_empty() || self.hosts.iter().any(|host| is_host(authority, host)))
            && (self.paths.is_empty() || self.paths.iter().any(|base| is_below(path, base)))
    }

    pub(super) fn is_empty(&self) -> bool {
        self.hosts.is_empty() && self.paths.is_empty()
    }
}

/// Leaves out the user and the query, which can hold credentials.
pub(super) fn authority_and_path(url: &str) -> (&str, &str) {
    let url = url.split(['?', '#']).next().unwrap_or_default();
    let after_scheme = url.split_once("://").map_or(url, |(_, rest)| rest);
    let (authority, path) = after_scheme.find('/').map_or((after_scheme, "/"), |slash| after_scheme.split_at(slash));
    (authority.rsplit('@').next().unwrap_or_default(), path)
}

fn is_host(authority: &str, wanted: &str) -> bool {
    let authority = authority.to_ascii_lowercase();
    let wanted = wanted.to_ascii_lowercase();
    let without_port = authority.rsplit_once(':').filter(|(_, port)| port.parse::<u16>().is_ok());
    let matches = |host: &str| wanted.strip_prefix('*').map_or(host == wanted, |domain| host.ends_with(domain));
    matches(&authority) || without_port.is_some_and(|(host, _)| matches(host))
}

fn is_below(path: &str, base: &str) -> bool {
    let rest = path.trim_start_matches('/').strip_prefix(base.trim_matches('/'));
    base == "/" || rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}
