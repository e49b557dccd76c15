//! libpq's `sslmode` and certificate files, for rustls.

use super::url::{UrlError, Values};
use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::client::{verify_server_cert_signed_by_trust_anchor, verify_server_name};
use rustls::crypto::{self, WebPkiSupportedAlgorithms};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer, ServerName, UnixTime};
use rustls::server::ParsedCertificate;
use rustls::{ClientConfig, DigitallySignedStruct, RootCertStore, SignatureScheme};
use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;
use tokio_postgres::config::SslMode;

/// The value of `sslrootcert` that stands for the public authorities.
const PUBLIC: &str = "system";

#[derive(Debug)]
struct Verifier {
    /// `None` accepts any certificate.
    roots: Option<RootCertStore>,
    /// Those of the file. A server may show one of these itself, which rustls would refuse of an authority's.
    listed: Vec<CertificateDer<'static>>,
    checks_name: bool,
    algorithms: WebPkiSupportedAlgorithms,
}

/// Takes its parameters out of `values`.
pub(super) fn configure(
    values: &mut Values,
    environment: &BTreeMap<String, String>,
) -> Result<(SslMode, ClientConfig), UrlError> {
    let refuse = |cause: &str| Err(UrlError(cause.into()));
    let [mode, roots, certificate, key] =
        ["sslmode", "sslrootcert", "sslcert", "sslkey"].map(|name| values.remove(name));
    let in_home = environment.get("HOME").map(|home| format!("{home}/.postgresql/root.crt"));
    let roots = roots.or(in_home.filter(|path| Path::new(path).exists()));
    let is_public = roots.as_deref() == Some(PUBLIC);
    let mode = mode.as_deref().unwrap_or(if is_public { "verify-full" } else { "prefer" });
    let of_client = match mode {
        _ if is_public && mode != "verify-full" => {
            return refuse("needs sslmode=verify-full with sslrootcert=system");
        }
        "verify-ca" | "verify-full" if roots.is_none() => {
            return refuse("needs sslrootcert=FILE to verify the server, or sslrootcert=system");
        }
        "disable" => SslMode::Disable,
        "allow" | "prefer" => SslMode::Prefer,
        "require" | "verify-ca" | "verify-full" => SslMode::Require,
        _ => {
            return refuse(
                "needs an sslmode of disable, allow, prefer, require, verify-ca or verify-full",
            );
        }
    };
    let roots = roots.filter(|_| of_client != SslMode::Disable);
    let listed = roots.as_deref().filter(|_| !is_public).map_or(Ok(Vec::new()), certificates)?;
    let roots = roots.map(|_| {
        let public = if is_public { webpki_roots::TLS_SERVER_ROOTS } else { &[] };
        let mut roots = RootCertStore { roots: public.to_vec() };
        roots.add_parsable_certificates(listed.iter().cloned());
        roots
    });
    let provider = crypto::aws_lc_rs::default_provider();
    let algorithms = provider.signature_verification_algorithms;
    let verifier = Verifier { roots, listed, checks_name: mode == "verify-full", algorithms };
    let unusable = |error: rustls::Error| UrlError(format!("cannot be used for TLS: {error}"));
    let builder = ClientConfig::builder_with_provider(provider.into())
        .with_safe_default_protocol_versions()
        .map_err(unusable)?
        .dangerous()
        .with_custom_certificate_verifier(Arc::new(verifier));
    let mut config = match (certificate, key) {
        (None, None) => builder.with_no_client_auth(),
        (Some(certificate), Some(key)) => {
            let key =
                PrivateKeyDer::from_pem_file(&key).map_err(|error| unreadable(&key, error))?;
            builder.with_client_auth_cert(certificates(&certificate)?, key).map_err(unusable)?
        }
        _ => return refuse("needs both sslcert and sslkey, or neither"),
    };
    config.alpn_protocols = vec![b"postgresql".to_vec()];
    Ok((of_client, config))
}

fn certificates(path: &str) -> Result<Vec<CertificateDer<'static>>, UrlError> {
    let all: Result<Vec<_>, _> = CertificateDer::pem_file_iter(path).and_then(Iterator::collect);
    let all = all.map_err(|error| unreadable(path, error))?;
    if all.is_empty() { Err(unreadable(path, "it has no certificate in PEM")) } else { Ok(all) }
}

fn unreadable(path: &str, cause: impl std::fmt::Display) -> UrlError {
    UrlError(format!("names {path}, which cannot be read: {cause}"))
}

impl ServerCertVerifier for Verifier {
    fn verify_server_cert(
        &self,
        shown: &CertificateDer<'_>,
        chain: &[CertificateDer<'_>],
        name: &ServerName<'_>,
        _: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, rustls::Error> {
        if let Some(roots) = &self.roots {
            let (parsed, algorithms) = (ParsedCertificate::try_from(shown)?, self.algorithms.all);
            if !self.listed.contains(shown) {
                verify_server_cert_signed_by_trust_anchor(&parsed, roots, chain, now, algorithms)?;
            }
            if self.checks_name {
                verify_server_name(&parsed, name)?;
            }
        }
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signed: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        crypto::verify_tls12_signature(message, certificate, signed, &self.algorithms)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signed: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        crypto::verify_tls13_signature(message, certificate, signed, &self.algorithms)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.algorithms.supported_schemes()
    }
}
