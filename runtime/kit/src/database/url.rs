use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;

use super::OpenError;

/// Where a store lives: `memory:`, `sqlite:PATH` or `postgres://...`.
///
/// Neither `Display`, `Debug` nor a parse error shows a password. clap quotes a value that fails to parse, so a command
/// takes the URL as a `String` and parses it afterwards.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum StoreUrl {
    /// This process's memory.
    Memory,
    /// A SQLite file.
    Sqlite(PathBuf),
    /// A PostgreSQL database.
    Postgres(PostgresUrl),
}

impl FromStr for StoreUrl {
    type Err = OpenError;

    fn from_str(url: &str) -> Result<Self, OpenError> {
        match url.trim().split_once(':') {
            Some(("memory", "")) => Ok(Self::Memory),
            Some(("sqlite", path)) => match path.strip_prefix("//").unwrap_or(path) {
                "" => Err(OpenError::Url("`sqlite:` needs a path, as in `sqlite:store.db`")),
                ":memory:" => Err(OpenError::Url("write `memory:` for a store in memory")),
                path if path.contains('?') => Err(OpenError::Url("`sqlite:` takes a path and no `?` options")),
                path => Ok(Self::Sqlite(path.into())),
            },
            Some(("postgres" | "postgresql", rest)) if let Some(rest) = rest.strip_prefix("//") => {
                PostgresUrl::new(rest).map(Self::Postgres)
            }
            _ => Err(OpenError::Url("expected `memory:`, `sqlite:PATH` or `postgres://USER@HOST/DATABASE`")),
        }
    }
}

impl fmt::Display for StoreUrl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Memory => f.write_str("memory:"),
            Self::Sqlite(path) => write!(f, "sqlite:{}", path.display()),
            Self::Postgres(url) => url.fmt(f),
        }
    }
}

/// A PostgreSQL URL that prints without its credentials and parameters.
#[derive(Clone, PartialEq, Eq)]
pub struct PostgresUrl(String);

impl PostgresUrl {
    fn new(after_scheme: &str) -> Result<Self, OpenError> {
        // A bare `/` or `?` in a password would turn the rest of it into a host or a database, which errors name.
        let has_stray_at = after_scheme.split_once(['/', '?']).is_some_and(|(_, after_host)| after_host.contains('@'));
        // sqlx ignores all that follows a `#`, such as `sslmode`.
        if has_stray_at || after_scheme.contains('#') {
            return Err(OpenError::Url("percent-encode `/`, `?`, `#` and `@` in a user name, password or parameter"));
        }
        Ok(Self(format!("postgres://{after_scheme}")))
    }

    /// The whole URL, password included.
    pub fn expose(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for PostgresUrl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let place = self.0.split('?').next().unwrap_or_default();
        match place.rsplit_once('@') {
            Some((_credentials, place)) => write!(f, "postgres://{place}"),
            None => f.write_str(place),
        }
    }
}

impl fmt::Debug for PostgresUrl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
