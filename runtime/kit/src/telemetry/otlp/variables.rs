//! The `OTEL_` variables that the kit reads itself. The exporters and the SDK read the rest.

use std::time::Duration;
use std::{env, fmt, fs};

use http::Uri;
use opentelemetry_otlp::OTEL_EXPORTER_OTLP_TIMEOUT_DEFAULT;

use crate::http_client::{Authorities, ClientError, Identity, Tls};
use crate::telemetry::TARGET;

/// What stands in for "no limit", which is how OpenTelemetry reads a timeout of 0.
const NO_TIMEOUT: Duration = Duration::from_hours(24);

/// A kind of telemetry, which can have settings of its own.
#[derive(Clone, Copy, Debug)]
pub(super) enum Signal {
    Traces,
    Metrics,
}

impl Signal {
    pub fn is_requested(self) -> bool {
        if Variable::read("OTEL_SDK_DISABLED").is_some_and(|disabled| disabled.is("true")) {
            return false;
        }
        self.is_otlp_chosen().unwrap_or_else(|| self.setting("ENDPOINT").is_some())
    }

    /// `None` if the list of exporters names neither `otlp` nor `none`.
    fn is_otlp_chosen(self) -> Option<bool> {
        let list = Variable::read(&format!("OTEL_{self}_EXPORTER").to_uppercase())?;
        let mut is_chosen = None;
        for exporter in list.value.split(',').map(str::trim) {
            match &*exporter.to_ascii_lowercase() {
                "otlp" => is_chosen = Some(true),
                "none" => is_chosen = is_chosen.or(Some(false)),
                _ => list.warn_of_ignoring(exporter, r#""otlp" and "none" are"#),
            }
        }
        is_chosen
    }

    pub fn check_protocol(self) {
        if let Some(protocol) = self.setting("PROTOCOL").filter(|protocol| !protocol.is("http/protobuf")) {
            protocol.warn_of_ignoring(&protocol.value, r#""http/protobuf", usually on port 4318, is"#);
        }
    }

    pub fn timeout(self) -> Duration {
        let milliseconds = self.setting("TIMEOUT").and_then(|timeout| timeout.value.parse().ok());
        match milliseconds {
            None => OTEL_EXPORTER_OTLP_TIMEOUT_DEFAULT,
            Some(0) => NO_TIMEOUT,
            Some(milliseconds) => Duration::from_millis(milliseconds),
        }
    }

    /// A certificate file that cannot be used is an error, and never a reason to trust the system's in its place.
    pub fn tls(self) -> Result<Tls, ClientError> {
        if !self.is_over_tls()? {
            // Only a proxy could need TLS, so a system without authorities will do.
            return Tls::new(Authorities::System, None).or_else(|_| Tls::new(Authorities::Only(Vec::new()), None));
        }
        let authorities = match self.setting("CERTIFICATE") {
            Some(path) => Authorities::from_pem(&path.file()?).map_err(|error| path.fault(error))?,
            None => Authorities::System,
        };
        let identity = match (self.setting("CLIENT_CERTIFICATE"), self.setting("CLIENT_KEY")) {
            (Some(chain), Some(key)) => {
                let identity = Identity::from_pem(&chain.file()?, &key.file()?);
                Some(identity.map_err(|error| format!("{} and {}: {error}", chain.name, key.name))?)
            }
            (None, None) => None,
            _ => return Err("set both OTEL_EXPORTER_OTLP_CLIENT_CERTIFICATE and OTEL_EXPORTER_OTLP_CLIENT_KEY".into()),
        };
        let advice = match authorities {
            Authorities::System => "; OTEL_EXPORTER_OTLP_CERTIFICATE can name the collector's authority",
            Authorities::Only(_) => "",
        };
        Ok(Tls::new(authorities, identity).map_err(|error| format!("cannot set up TLS: {error}{advice}"))?)
    }

    /// The error does not quote the endpoint, which may hold a password.
    fn is_over_tls(self) -> Result<bool, ClientError> {
        let Some(endpoint) = self.setting("ENDPOINT") else { return Ok(false) };
        match endpoint.value.parse::<Uri>().as_ref().map(Uri::scheme_str) {
            Ok(Some("https")) => Ok(true),
            Ok(Some("http")) => Ok(false),
            _ => Err(format!("{} is not a URL that starts with http:// or https://", endpoint.name).into()),
        }
    }

    /// The signal's own variable, or else the one for all signals.
    fn setting(self, name: &str) -> Option<Variable> {
        Variable::read(&format!("OTEL_EXPORTER_OTLP_{self}_{name}").to_uppercase())
            .or_else(|| Variable::read(&format!("OTEL_EXPORTER_OTLP_{name}")))
    }
}

impl fmt::Display for Signal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Traces => "traces",
            Self::Metrics => "metrics",
        })
    }
}

struct Variable {
    name: String,
    value: String,
}

impl Variable {
    /// OpenTelemetry counts an empty variable as unset.
    fn read(name: &str) -> Option<Self> {
        let value = env::var(name).ok().filter(|value| !value.is_empty())?;
        Some(Self { name: name.to_owned(), value })
    }

    fn is(&self, value: &str) -> bool {
        self.value.eq_ignore_ascii_case(value)
    }

    fn warn_of_ignoring(&self, value: &str, supported: &str) {
        tracing::warn!(target: TARGET, "{value:?} in {} is ignored; only {supported} supported", self.name);
    }

    fn file(&self) -> Result<Vec<u8>, ClientError> {
        fs::read(&self.value).map_err(|error| self.fault(error))
    }

    /// The value is not quoted, since a key may have been put there in place of its path.
    fn fault(&self, cause: impl fmt::Display) -> ClientError {
        format!("the file that {} names cannot be used: {cause}", self.name).into()
    }
}
