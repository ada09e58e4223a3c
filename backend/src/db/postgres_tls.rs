//! libpq's `sslmode` and `sslrootcert`, which tokio-postgres knows only in part.

use std::sync::Arc;

use anyhow::{Context, bail, ensure};
use deadpool_postgres::{ConfigConnectImpl, Connect};
use futures_util::future::BoxFuture;
use rustls::{
    CertificateError, ClientConfig, DigitallySignedStruct, RootCertStore, SignatureScheme,
    client::{
        WebPkiServerVerifier,
        danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier},
    },
    crypto::{self, CryptoProvider},
    pki_types::{CertificateDer, ServerName, UnixTime, pem::PemObject},
};
use tokio::task::JoinHandle;
use tokio_postgres::{Client, Config, config::SslMode};
use tokio_postgres_rustls::MakeRustlsConnect;

/// Reads a connection URL, and gives the way to connect that it asks for.
pub(super) fn parse(url: &str) -> anyhow::Result<(Config, Connector)> {
    let (address, query) = url.split_once('?').unwrap_or((url, ""));
    let (own, others): (Vec<_>, Vec<_>) =
        query.split('&').partition(|pair| pair.starts_with("sslmode=") || pair.starts_with("sslrootcert="));
    let value_of = |wanted: &str| {
        let pairs = own.iter().flat_map(|pair| url::form_urlencoded::parse(pair.as_bytes()));
        pairs.filter(|(name, _)| name == wanted).map(|(_, value)| value.into_owned()).last()
    };
    let mut config: Config = format!("{address}?{}", others.join("&")).parse().context("DATABASE_URL is not valid")?;
    let roots = value_of("sslrootcert");
    // Whoever names the roots means the certificate to be checked.
    let mode = value_of("sslmode").unwrap_or_else(|| if roots.is_some() { "verify-full" } else { "prefer" }.into());
    let (ssl_mode, checks_name) = match mode.as_str() {
        "disable" => (SslMode::Disable, false),
        "allow" | "prefer" => (SslMode::Prefer, false),
        // As in libpq, `require` with a file of roots is `verify-ca`.
        "require" => (SslMode::Require, roots.as_deref().is_none_or(|roots| roots == "system")),
        "verify-ca" => (SslMode::Require, false),
        "verify-full" => (SslMode::Require, true),
        _ => bail!("sslmode in DATABASE_URL must be disable, allow, prefer, require, verify-ca or verify-full"),
    };
    config.ssl_mode(ssl_mode);
    let provider = Arc::new(crypto::aws_lc_rs::default_provider());
    let chain: Option<Arc<dyn ServerCertVerifier>> = match roots.as_deref() {
        _ if ssl_mode != SslMode::Require => None,
        None | Some("system") => {
            ensure!(checks_name, "sslmode=verify-ca needs sslrootcert=FILE, since anyone can get a public certificate");
            Some(Arc::new(rustls_platform_verifier::Verifier::new(provider.clone())?))
        }
        Some(file) => Some(roots_in(file, &provider).with_context(|| format!("cannot use sslrootcert={file}"))?),
    };
    let verifier = Arc::new(Verifier { chain, checks_name, provider: provider.clone() });
    let tls = ClientConfig::builder_with_provider(provider)
        .with_safe_default_protocol_versions()?
        .dangerous()
        .with_custom_certificate_verifier(verifier)
        .with_no_client_auth();
    Ok((config, Connector(ConfigConnectImpl { tls: MakeRustlsConnect::new(tls) })))
}

fn roots_in(file: &str, provider: &Arc<CryptoProvider>) -> anyhow::Result<Arc<WebPkiServerVerifier>> {
    let mut roots = RootCertStore::empty();
    for certificate in CertificateDer::pem_file_iter(file)? {
        roots.add(certificate?)?;
    }
    Ok(WebPkiServerVerifier::builder_with_provider(roots.into(), provider.clone()).build()?)
}

pub(super) struct Connector(ConfigConnectImpl<MakeRustlsConnect>);

impl Connect for Connector {
    /// As in libpq, `prefer` tries plain text when a server offers TLS and the connection then fails.
    fn connect(&self, config: &Config) -> BoxFuture<'_, Result<(Client, JoinHandle<()>), tokio_postgres::Error>> {
        let mut config = config.clone();
        Box::pin(async move {
            match self.0.connect(&config).await {
                Err(first_failure) if config.get_ssl_mode() == SslMode::Prefer => {
                    self.0.connect(config.ssl_mode(SslMode::Disable)).await.map_err(|_| first_failure)
                }
                connected => connected,
            }
        })
    }
}

#[derive(Debug)]
struct Verifier {
    /// With none, any certificate passes, which still keeps the traffic from whoever only listens.
    chain: Option<Arc<dyn ServerCertVerifier>>,
    checks_name: bool,
    provider: Arc<CryptoProvider>,
}

impl ServerCertVerifier for Verifier {
    fn verify_server_cert(
        &self,
        certificate: &CertificateDer,
        intermediates: &[CertificateDer],
        name: &ServerName,
        ocsp: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, rustls::Error> {
        let Some(chain) = &self.chain else { return Ok(ServerCertVerified::assertion()) };
        match chain.verify_server_cert(certificate, intermediates, name, ocsp, now) {
            // The name is checked last, so the chain has passed by then.
            Err(rustls::Error::InvalidCertificate(
                CertificateError::NotValidForName | CertificateError::NotValidForNameContext { .. },
            )) if !self.checks_name => Ok(ServerCertVerified::assertion()),
            verdict => verdict,
        }
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        crypto::verify_tls12_signature(
            message,
            certificate,
            signature,
            &self.provider.signature_verification_algorithms,
        )
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        crypto::verify_tls13_signature(
            message,
            certificate,
            signature,
            &self.provider.signature_verification_algorithms,
        )
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.provider.signature_verification_algorithms.supported_schemes()
    }
}
