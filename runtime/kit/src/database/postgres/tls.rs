//! Making sqlx check a server at least as strictly as libpq would (PostgreSQL manual, "SSL Support").

use std::path::PathBuf;
use std::{env, fs};

use rustls::CertificateError;
use sqlx::postgres::{PgConnectOptions, PgSslMode};

use super::parameters::{Parameter, Parameters};
use crate::database::OpenError;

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
                (Some(root), _) => read_pem(root)?,
                (None, Some(path)) => fs::read(path).map_err(|error| in_home("root.crt", error))?,
                (None, None) => Vec::new(),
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
    ["sslcert", "sslkey"].iter().filter_map(|name| parameters.get(name)).try_for_each(|file| read_pem(file).map(drop))
}

/// The file that a parameter names. sqlx also lets a variable hold the PEM text itself.
fn read_pem(parameter: &Parameter) -> Result<Vec<u8>, OpenError> {
    const START: &str = "-----BEGIN";
    if parameter.value.trim_start().starts_with(START) {
        return Ok(parameter.value.clone().into());
    }
    let pem =
        fs::read(&parameter.value).map_err(|error| parameter.refused(format!("cannot read its file: {error}")))?;
    if !String::from_utf8_lossy(&pem).contains(START) {
        return Err(parameter.refused("its file is not in PEM format"));
    }
    Ok(pem)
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
