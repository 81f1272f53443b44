//! Whom the client trusts, and who it says that it is.

use std::sync::Arc;

use rustls::crypto::{CryptoProvider, ring};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::{ClientConfig, RootCertStore};
use rustls_platform_verifier::BuilderVerifierExt;

use super::ClientError;

/// The certificate authorities to trust.
#[derive(Clone, Debug, Default)]
pub enum Authorities {
    /// Those of the operating system.
    #[default]
    System,
    /// These and no others.
    Only(Vec<CertificateDer<'static>>),
}

impl Authorities {
    /// Those in a PEM file, in place of the system's.
    pub fn from_pem(pem: &[u8]) -> Result<Self, ClientError> {
        certificates(pem).map(Self::Only)
    }
}

/// A client certificate and its key.
#[derive(Debug)]
pub struct Identity {
    chain: Vec<CertificateDer<'static>>,
    key: PrivateKeyDer<'static>,
}

impl Identity {
    /// Reads both from PEM files.
    pub fn from_pem(chain: &[u8], key: &[u8]) -> Result<Self, ClientError> {
        let key = PrivateKeyDer::from_pem_slice(without_bom(key)).map_err(|_| "there is no PEM private key")?;
        Ok(Self { chain: certificates(chain)?, key })
    }
}

/// The settings of TLS connections.
#[derive(Clone, Debug)]
pub struct Tls(Arc<ClientConfig>);

impl Tls {
    /// Fails if the system's authorities are wanted and it has none, or if a certificate or the key is unusable.
    pub fn new(authorities: Authorities, identity: Option<Identity>) -> Result<Self, ClientError> {
        // A program that has chosen its cryptography, as for FIPS, gets that here too.
        #[allow(deprecated, reason = "the provider with post-quantum key exchange needs a C build of aws-lc")]
        let provider = CryptoProvider::get_default().cloned().unwrap_or_else(|| ring::default_provider().into());
        let builder = ClientConfig::builder_with_provider(provider).with_safe_default_protocol_versions()?;
        let builder = match authorities {
            Authorities::System => builder.with_platform_verifier()?,
            Authorities::Only(certificates) => {
                let mut roots = RootCertStore::empty();
                certificates.into_iter().try_for_each(|certificate| roots.add(certificate))?;
                builder.with_root_certificates(roots)
            }
        };
        let config = match identity {
            Some(Identity { chain, key }) => builder.with_client_auth_cert(chain, key)?,
            None => builder.with_no_client_auth(),
        };
        Ok(Self(Arc::new(config)))
    }

    pub(super) fn config(&self) -> Arc<ClientConfig> {
        Arc::clone(&self.0)
    }
}

fn certificates(pem: &[u8]) -> Result<Vec<CertificateDer<'static>>, ClientError> {
    let found = CertificateDer::pem_slice_iter(without_bom(pem)).collect::<Result<Vec<_>, _>>();
    Ok(found.ok().filter(|found| !found.is_empty()).ok_or("there is no PEM certificate")?)
}

/// Behind a byte order mark, the first section of a file would be skipped as a comment.
fn without_bom(pem: &[u8]) -> &[u8] {
    pem.strip_prefix("\u{feff}".as_bytes()).unwrap_or(pem)
}
