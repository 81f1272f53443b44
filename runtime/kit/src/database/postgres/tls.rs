//! Making sqlx check a server at least as strictly as libpq would (PostgreSQL manual, "SSL Support").

use std::path::{Path, PathBuf};
use std::{env, fs};

use rustls::CertificateError;
use sqlx::postgres::{PgConnectOptions, PgSslMode};

use super::parameters::Parameters;
use crate::database::OpenError;

/// How the first line of each kind of PEM section ends (RFC 7468).
const CERTIFICATE: &str = "CERTIFICATE-----";
const PRIVATE_KEY: &str = "PRIVATE KEY-----";

const NO_ROOT: &str = "there is no root certificate to check the server by; name its file in `sslrootcert`, \
    or trust the public authorities with `sslrootcert=system`";

/// Sets the mode and the root certificate.
///
/// sqlx trusts the public authorities beside any root that it is given, and they sign for anyone who owns a domain. So
/// a check of the issuer alone would prove nothing, and every check here includes the host name.
pub(super) fn configure(options: PgConnectOptions, parameters: &Parameters) -> Result<PgConnectOptions, OpenError> {
    let mode = parameters.get("sslmode").and_then(|mode| mode.value.parse().ok());
    let root = parameters.get("sslrootcert").filter(|root| !root.value.is_empty());

    if let Some(root) = root.filter(|root| root.value == "system") {
        return match mode {
            None | Some(PgSslMode::VerifyFull) => verifying(options, Vec::new(), parameters),
            Some(_) => Err(root.refused("the public authorities need `sslmode=verify-full`")),
        };
    }
    let default_root = file_in_home("root.crt");
    match mode.unwrap_or_default() {
        PgSslMode::Disable => Ok(options.ssl_mode(PgSslMode::Disable)),
        // Under `allow`, sqlx would never try TLS, even if the server takes nothing else.
        PgSslMode::Allow | PgSslMode::Prefer if !root.is_some_and(|root| root.is_in_url) => {
            Ok(options.ssl_mode(PgSslMode::Prefer))
        }
        PgSslMode::Require if root.is_none() && default_root.is_none() => {
            check_client_files(parameters).map(|()| options.ssl_mode(PgSslMode::Require))
        }
        _ => {
            let roots = match (root, default_root) {
                (Some(root), _) => read_pem(&root.value, CERTIFICATE).map_err(|reason| root.refused(reason))?,
                (None, Some(path)) => read_pem(path, CERTIFICATE).map_err(|reason| in_home("root.crt", reason))?,
                (None, None) => return Err(OpenError::Parameter { name: "sslmode".into(), reason: NO_ROOT.into() }),
            };
            verifying(options, roots, parameters)
        }
    }
}

fn verifying(
    options: PgConnectOptions,
    roots: Vec<u8>,
    parameters: &Parameters,
) -> Result<PgConnectOptions, OpenError> {
    if file_in_home("root.crl").is_some() {
        return Err(in_home("root.crl", "revocation lists are not supported"));
    }
    check_client_files(parameters)?;
    Ok(options.ssl_mode(PgSslMode::VerifyFull).ssl_root_cert_from_pem(roots))
}

/// sqlx would report a missing file without saying which.
fn check_client_files(parameters: &Parameters) -> Result<(), OpenError> {
    for (name, section) in [("sslcert", CERTIFICATE), ("sslkey", PRIVATE_KEY)] {
        if let Some(file) = parameters.get(name) {
            read_pem(&file.value, section).map_err(|reason| file.refused(reason))?;
        }
    }
    Ok(())
}

/// A file with a `section` in it. sqlx also lets a variable hold the PEM text itself.
///
/// sqlx would pass over a root that it cannot find in the file, and go on with the public authorities alone.
fn read_pem(source: impl AsRef<Path>, section: &str) -> Result<Vec<u8>, String> {
    let source = source.as_ref();
    let pem = match source.to_str().filter(|text| text.trim_start().starts_with("-----BEGIN")) {
        Some(text) => text.into(),
        None => fs::read(source).map_err(|error| format!("cannot read its file: {error}"))?,
    };
    let pem = String::from_utf8_lossy(&pem);
    if !pem.contains(section) {
        return Err(format!("its file has no {} in PEM format", section.trim_end_matches('-').to_lowercase()));
    }
    Ok(pem.trim_start_matches('\u{feff}').into())
}

/// A file that libpq uses without being told to, if it exists.
fn file_in_home(name: &str) -> Option<PathBuf> {
    let folder = match cfg!(windows) {
        true => PathBuf::from(env::var_os("APPDATA")?).join("postgresql"),
        false => env::home_dir()?.join(".postgresql"),
    };
    Some(folder.join(name)).filter(|path| path.exists())
}

fn in_home(name: &str, reason: impl ToString) -> OpenError {
    OpenError::Parameter { name: format!("~/.postgresql/{name}"), reason: reason.to_string() }
}

/// Puts words in place of rustls's name for what is wrong with a certificate.
pub(super) fn explained(error: sqlx::Error) -> sqlx::Error {
    let sqlx::Error::Io(io) = &error else { return error };
    let Some(rustls::Error::InvalidCertificate(fault)) = io.get_ref().and_then(|inner| inner.downcast_ref()) else {
        return error;
    };
    let words = match fault {
        CertificateError::UnknownIssuer | CertificateError::BadSignature => {
            "is not signed by a trusted authority; name the file with its root certificate in `sslrootcert`".into()
        }
        CertificateError::Expired | CertificateError::ExpiredContext { .. } => "has expired".into(),
        CertificateError::NotValidYet | CertificateError::NotValidYetContext { .. } => {
            "is not valid yet; check this machine's clock".into()
        }
        CertificateError::NotValidForName | CertificateError::NotValidForNameContext { .. } => {
            "is not for this host name; connect to one of its subject alternative names, with `hostaddr` if need be"
                .into()
        }
        // rustls has no variant for this, which is what `openssl req -x509` makes.
        CertificateError::Other(other) if other.to_string().contains("CaUsedAsEndEntity") => {
            "is an authority's own (CA:TRUE); give the server one that the authority has signed".into()
        }
        other => format!("cannot be used: {other}"),
    };
    sqlx::Error::Tls(format!("the server's certificate {words}").into())
}
