//! The parameters of a URL and the `PG*` variables, by their names in libpq (PostgreSQL manual, "Parameter Key Words").
//!
//! sqlx logs a parameter that it does not know, value and all, and then connects without it. Here each one is either
//! honoured or refused.

use std::collections::BTreeMap;
use std::env;
use std::net::IpAddr;
use std::time::Duration;

use sqlx::postgres::PgSslMode;

use crate::database::{OpenError, PostgresUrl};

/// How long to wait for the server, or for a free connection, unless `connect_timeout` says otherwise.
const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
/// What stands in for libpq's "wait indefinitely".
const NO_TIMEOUT: Duration = Duration::from_hours(24);

/// The values that a parameter may have.
#[derive(Clone, Copy)]
enum Accepts {
    Any,
    /// Those that pass the test. The text says which they are.
    Valid(fn(&str) -> bool, &'static str),
    /// The driver has no such setting, and these values describe what it does anyway.
    OnlyDefaults(&'static [&'static str]),
    Nothing(&'static str),
}
use Accepts::{Any, Nothing, OnlyDefaults, Valid};

const SSL_MODES: &str = "it must be disable, allow, prefer, require, verify-ca or verify-full";
const SESSION_KINDS: &str = "it must be any, read-write, read-only, primary, standby or prefer-standby";
const NO_REVOCATION: Accepts = Nothing("revocation lists are not supported");
const UNSUPPORTED: Accepts = Nothing("it is not supported");

/// Each parameter, with the variable that is its default.
const PARAMETERS: &[(&str, Option<&str>, Accepts)] = &[
    ("application_name", None, Any),
    ("channel_binding", Some("PGCHANNELBINDING"), OnlyDefaults(&["disable", "prefer"])),
    ("client_encoding", None, OnlyDefaults(&["UTF8", "UTF-8", "auto"])),
    ("connect_timeout", Some("PGCONNECT_TIMEOUT"), Valid(parses_as::<i32>, "it must be a whole number of seconds")),
    ("dbname", None, Any),
    ("gssencmode", Some("PGGSSENCMODE"), OnlyDefaults(&["disable", "prefer"])),
    ("host", Some("PGHOST"), Valid(|host| !host.contains(','), "it must be one host, not a list")),
    ("hostaddr", Some("PGHOSTADDR"), Valid(parses_as::<IpAddr>, "it must be one IP address")),
    ("keepalives", None, OnlyDefaults(&["0"])),
    ("load_balance_hosts", None, OnlyDefaults(&["disable"])),
    ("options", None, Any),
    ("passfile", None, Nothing("name the file in PGPASSFILE instead")),
    ("password", None, Any),
    ("port", Some("PGPORT"), Valid(parses_as::<u16>, "it must be one port number")),
    ("require_auth", Some("PGREQUIREAUTH"), UNSUPPORTED),
    ("requirepeer", Some("PGREQUIREPEER"), UNSUPPORTED),
    ("service", Some("PGSERVICE"), Nothing("service files are not read")),
    ("ssl_max_protocol_version", Some("PGSSLMAXPROTOCOLVERSION"), OnlyDefaults(&["TLSv1.3"])),
    ("ssl_min_protocol_version", Some("PGSSLMINPROTOCOLVERSION"), OnlyDefaults(&["TLSv1", "TLSv1.1", "TLSv1.2"])),
    ("sslcert", Some("PGSSLCERT"), Any),
    ("sslcertmode", Some("PGSSLCERTMODE"), OnlyDefaults(&["allow"])),
    ("sslcompression", None, OnlyDefaults(&["0"])),
    ("sslcrl", Some("PGSSLCRL"), NO_REVOCATION),
    ("sslcrldir", Some("PGSSLCRLDIR"), NO_REVOCATION),
    ("sslkey", Some("PGSSLKEY"), Any),
    ("sslmode", Some("PGSSLMODE"), Valid(parses_as::<PgSslMode>, SSL_MODES)),
    ("sslnegotiation", Some("PGSSLNEGOTIATION"), OnlyDefaults(&["postgres"])),
    ("sslpassword", None, Nothing("an encrypted key cannot be read, so give `sslkey` a decrypted one")),
    ("sslrootcert", Some("PGSSLROOTCERT"), Any),
    ("sslsni", Some("PGSSLSNI"), OnlyDefaults(&["1"])),
    ("statement-cache-capacity", None, Valid(parses_as::<usize>, "it must be a whole number")),
    ("target_session_attrs", Some("PGTARGETSESSIONATTRS"), Valid(is_session_kind, SESSION_KINDS)),
    ("user", None, Any),
];

/// Those that the kit acts on itself.
const NOT_FOR_SQLX: [&str; 4] = ["connect_timeout", "sslmode", "sslrootcert", "target_session_attrs"];

/// Each value of `target_session_attrs`, with the SQL that says whether a server is of that kind.
const SESSION_TESTS: [(&str, Option<&str>); 6] = [
    ("any", None),
    ("prefer-standby", None),
    ("primary", Some("SELECT NOT pg_is_in_recovery()")),
    ("standby", Some("SELECT pg_is_in_recovery()")),
    ("read-write", Some("SELECT current_setting('transaction_read_only') = 'off'")),
    ("read-only", Some("SELECT current_setting('transaction_read_only') = 'on'")),
];

/// A URL and an environment in which every parameter can be honoured.
pub(super) struct Parameters {
    /// The URL up to its `?`.
    base: String,
    /// The pairs that sqlx acts on, in order.
    for_sqlx: Vec<(String, String)>,
    in_force: BTreeMap<&'static str, Parameter>,
}

pub(super) struct Parameter {
    /// The name as the user wrote it, in the URL or the environment.
    written_as: String,
    pub value: String,
    pub is_in_url: bool,
}

impl Parameter {
    pub fn refused(&self, reason: impl Into<String>) -> OpenError {
        OpenError::Parameter { name: self.written_as.clone(), reason: reason.into() }
    }
}

impl Parameters {
    pub fn read(url: &PostgresUrl) -> Result<Self, OpenError> {
        let (base, query) = url.expose().split_once('?').unwrap_or((url.expose(), ""));
        // Such a piece is most likely the end of a password, so it is not named.
        if query.split('&').any(|pair| !pair.is_empty() && !pair.contains('=')) {
            return Err(OpenError::Url("a parameter has no `=`; percent-encode an `&` that is part of a value"));
        }

        let mut parameters = Self { base: base.into(), for_sqlx: Vec::new(), in_force: BTreeMap::new() };
        if env::var("PGREQUIRESSL").is_ok_and(|value| value.starts_with('1')) {
            parameters.set("sslmode", "PGREQUIRESSL", "require", false);
        }
        for &(name, variable, _) in PARAMETERS {
            if let Some(variable) = variable
                && let Some(value) = env::var_os(variable).filter(|value| !value.is_empty())
            {
                parameters.set(name, variable, &value.to_string_lossy(), false);
            }
        }
        parameters.add_host_and_port(url);
        for (written_as, value) in form_urlencoded::parse(query.as_bytes()) {
            parameters.add_from_url(&written_as, &value)?;
        }
        parameters.check()?;
        Ok(parameters)
    }

    pub fn get(&self, name: &str) -> Option<&Parameter> {
        self.in_force.get(name)
    }

    pub fn url_for_sqlx(&self) -> String {
        format!(
            "{}?{}",
            self.base,
            form_urlencoded::Serializer::new(String::new()).extend_pairs(&self.for_sqlx).finish()
        )
    }

    pub fn connect_timeout(&self) -> Duration {
        match self.get("connect_timeout").map(|timeout| timeout.value.parse()) {
            None => CONNECT_TIMEOUT,
            Some(Ok(seconds @ 1..)) => Duration::from_secs(seconds),
            Some(_) => NO_TIMEOUT,
        }
    }

    /// The parameter that asks for a kind of server, if one does, and the SQL that tests for that kind.
    pub fn session_test(&self) -> Option<(&Parameter, &'static str)> {
        let wanted = self.get("target_session_attrs")?;
        Some((wanted, SESSION_TESTS.iter().find(|(kind, _)| *kind == wanted.value)?.1?))
    }

    /// Those before the `?` go to sqlx as they are, but they too must be valid, and they override their variables.
    fn add_host_and_port(&mut self, url: &PostgresUrl) {
        let shown = url.to_string();
        let place = shown.split('/').nth(2).unwrap_or_default();
        // An IPv6 address is in brackets, and has colons of its own.
        let (host, port) = place.rsplit_once(':').filter(|(_, port)| !port.contains(']')).unwrap_or((place, ""));
        for (name, value) in [("host", host), ("port", port)] {
            if !value.is_empty() {
                self.set(name, name, value, true);
            }
        }
    }

    fn add_from_url(&mut self, written_as: &str, value: &str) -> Result<(), OpenError> {
        // The older spellings of libpq, and those of sqlx.
        let (name, value) = match (written_as, value) {
            ("ssl", "true") | ("requiressl", "1") => ("sslmode", "require"),
            ("requiressl", "0") => ("sslmode", "prefer"),
            ("ssl-mode", _) => ("sslmode", value),
            ("ssl-root-cert" | "ssl-ca", _) => ("sslrootcert", value),
            ("ssl-cert", _) => ("sslcert", value),
            ("ssl-key", _) => ("sslkey", value),
            other => other,
        };
        if name.starts_with("options[") && name.ends_with(']') {
            self.for_sqlx.push((name.into(), value.into()));
            return Ok(());
        }
        let Some(&(name, _, accepts)) = PARAMETERS.iter().find(|(known, ..)| *known == name) else {
            let same_letters = |known: &str| known.replace('_', "").eq_ignore_ascii_case(&name.replace(['_', '-'], ""));
            let reason = match PARAMETERS.iter().find(|(known, ..)| same_letters(known)) {
                Some((known, ..)) => format!("there is no such parameter; did you mean `{known}`?"),
                None => "it is unknown or not supported".into(),
            };
            return Err(OpenError::Parameter { name: name.escape_debug().to_string(), reason });
        };
        self.set(name, written_as, value, true);
        if matches!(accepts, Any | Valid(..)) && !NOT_FOR_SQLX.contains(&name) {
            self.for_sqlx.push((name.into(), value.into()));
        }
        Ok(())
    }

    /// As in libpq, the last setting wins, and the URL wins over the environment.
    fn set(&mut self, name: &'static str, written_as: &str, value: &str, is_in_url: bool) {
        self.in_force.insert(name, Parameter { written_as: written_as.into(), value: value.into(), is_in_url });
    }

    fn check(&self) -> Result<(), OpenError> {
        for &(name, _, accepts) in PARAMETERS {
            let Some(parameter) = self.get(name) else { continue };
            match accepts {
                Valid(is_valid, rule) if !is_valid(&parameter.value) => return Err(parameter.refused(rule)),
                OnlyDefaults(values) if !values.iter().any(|value| value.eq_ignore_ascii_case(&parameter.value)) => {
                    return Err(parameter.refused(format!("the driver supports only {}", values.join(" or "))));
                }
                Nothing(reason) => return Err(parameter.refused(reason)),
                _ => {}
            }
        }
        Ok(())
    }
}

fn is_session_kind(text: &str) -> bool {
    SESSION_TESTS.iter().any(|(kind, _)| *kind == text)
}

fn parses_as<T: std::str::FromStr>(text: &str) -> bool {
    text.parse::<T>().is_ok()
}
