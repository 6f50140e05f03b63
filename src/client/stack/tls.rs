//! TLS that takes the certificates which kubectl takes, and checks what it checks.

use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use kube::Config;
use kube::client::ConfigExt;
use kube::config::AuthInfo;
use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::client::{WebPkiServerVerifier, verify_server_name};
use rustls::crypto::CryptoProvider;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, InvalidDnsNameError, PrivateKeyDer, ServerName, UnixTime};
use rustls::server::ParsedCertificate;
use rustls::sign::{CertifiedKey, SingleCertAndKey};
use rustls::{CertificateError, ClientConfig, DigitallySignedStruct, InconsistentKeys, RootCertStore, SignatureScheme};
use secrecy::{ExposeSecret, SecretSlice};
use x509_cert::der::Decode;
use x509_cert::der::oid::db::rfc5280::{ANY_EXTENDED_KEY_USAGE, ID_KP_SERVER_AUTH};
use x509_cert::ext::pkix::ExtendedKeyUsage;

#[derive(Debug, thiserror::Error)]
pub enum TlsError {
    #[error(transparent)]
    Kube(#[from] kube::Error),
    #[error("the {what} cannot be read: {cause}")]
    Unreadable { what: &'static str, cause: String },
    #[error("the {0} is not in PEM form, or is encrypted")]
    NotPem(&'static str),
    #[error("it has a client certificate or a client key, but not both")]
    HalfAnIdentity,
    #[error(
        "the TLS library takes only client keys of RSA with 2048 to 4096 bits, ECDSA with P-256 or P-384, and Ed25519"
    )]
    UnsupportedKey,
    #[error("the client key is not that of the client certificate")]
    WrongKey,
    #[error("the TLS server name is neither a host name nor an address")]
    ServerName(#[from] InvalidDnsNameError),
}

/// A client certificate and its key, as PEM.
pub struct Identity {
    certificate: Vec<u8>,
    key: SecretSlice<u8>,
}

impl Identity {
    pub fn new(certificate: Vec<u8>, key: Vec<u8>) -> Self {
        Self { certificate, key: key.into() }
    }

    /// The one that the kubeconfig gives this user, if any.
    pub fn of(user: &AuthInfo) -> Result<Option<Self>, TlsError> {
        let certificate =
            load("client certificate", user.client_certificate_data.as_deref(), user.client_certificate.as_deref())?;
        let key_data = user.client_key_data.as_ref().map(ExposeSecret::expose_secret);
        match (certificate, load("client key", key_data, user.client_key.as_deref())?) {
            (Some(certificate), Some(key)) => Ok(Some(Self::new(certificate, key))),
            (None, None) => Ok(None),
            _ => Err(TlsError::HalfAnIdentity),
        }
    }

    fn signer(&self, tls: &ClientConfig) -> Result<CertifiedKey, TlsError> {
        let chain = certificates("client certificate", &self.certificate)?;
        let key =
            PrivateKeyDer::from_pem_slice(self.key.expose_secret()).map_err(|_| TlsError::NotPem("client key"))?;
        let key = tls.crypto_provider().key_provider.load_private_key(key).map_err(|_| TlsError::UnsupportedKey)?;
        let signer = CertifiedKey::new(chain, key);
        match signer.keys_match() {
            Err(rustls::Error::InconsistentKeys(InconsistentKeys::KeyMismatch)) => Err(TlsError::WrongKey),
            // rustls cannot read a version 1 certificate, and need not: it is the server that judges it.
            _ => Ok(signer),
        }
    }
}

/// What a kubeconfig has in place, as base64, or else in a file.
pub fn load(what: &'static str, data: Option<&str>, file: Option<&str>) -> Result<Option<Vec<u8>>, TlsError> {
    let unreadable = |cause: String| TlsError::Unreadable { what, cause };
    if let Some(data) = data.filter(|data| !data.is_empty()) {
        let decoded = BASE64_STANDARD.decode(data.replace(['\r', '\n'], ""));
        return decoded.map(Some).map_err(|_| unreadable("it is not base64".into()));
    }
    let Some(file) = file.filter(|file| !file.is_empty()) else { return Ok(None) };
    std::fs::read(file).map(Some).map_err(|error| unreadable(format!("{file}: {error}")))
}

pub fn certificates(what: &'static str, pem: &[u8]) -> Result<Vec<CertificateDer<'static>>, TlsError> {
    match CertificateDer::pem_slice_iter(pem).collect::<Result<Vec<_>, _>>() {
        Ok(found) if !found.is_empty() => Ok(found),
        _ => Err(TlsError::NotPem(what)),
    }
}

pub fn client_config(config: &Config, identity: Option<&Identity>) -> Result<ClientConfig, TlsError> {
    let mut anonymous = config.clone();
    anonymous.auth_info = AuthInfo::default();
    let mut tls = anonymous.rustls_client_config()?;
    if let Some(identity) = identity {
        tls.client_auth_cert_resolver = Arc::new(SingleCertAndKey::from(identity.signer(&tls)?));
    }
    // In a pod the authority is a file, which kube's own verifier reads again as it is rotated.
    if let Some(authorities) = &config.root_cert
        && config.root_cert_file.is_none()
        && !config.accept_invalid_certs
    {
        let verifier = Verifier::new(authorities, tls.crypto_provider().clone())?;
        tls.dangerous().set_certificate_verifier(Arc::new(verifier));
    }
    Ok(tls)
}

/// rustls's verifier, and Go's rule that a certificate which is itself among the authorities needs no chain.
#[derive(Debug)]
struct Verifier {
    authorities: Vec<CertificateDer<'static>>,
    by_chain: Arc<WebPkiServerVerifier>,
}

impl Verifier {
    fn new(authorities: &[Vec<u8>], provider: Arc<CryptoProvider>) -> Result<Self, TlsError> {
        let authorities: Vec<_> = authorities.iter().cloned().map(CertificateDer::from).collect();
        let mut roots = RootCertStore::empty();
        roots.add_parsable_certificates(authorities.clone());
        let by_chain = WebPkiServerVerifier::builder_with_provider(Arc::new(roots), provider)
            .build()
            .map_err(|error| TlsError::Unreadable { what: "certificate authority", cause: error.to_string() })?;
        Ok(Self { authorities, by_chain })
    }
}

/// All that is asked of a server's certificate but a chain: its dates, its purpose and its name.
fn verify_alone(certificate: &CertificateDer, name: &ServerName, now: UnixTime) -> Result<(), rustls::Error> {
    let parsed = x509_cert::Certificate::from_der(certificate).map_err(|_| CertificateError::BadEncoding)?;
    let validity = parsed.tbs_certificate().validity();
    if now.as_secs() < validity.not_before.to_unix_duration().as_secs() {
        return Err(CertificateError::NotValidYet.into());
    }
    if now.as_secs() > validity.not_after.to_unix_duration().as_secs() {
        return Err(CertificateError::Expired.into());
    }
    let usage = parsed.tbs_certificate().get_extension().map_err(|_| CertificateError::BadEncoding)?;
    if let Some((_, ExtendedKeyUsage(purposes))) = usage
        && !purposes.contains(&ID_KP_SERVER_AUTH)
        && !purposes.contains(&ANY_EXTENDED_KEY_USAGE)
    {
        return Err(CertificateError::InvalidPurpose.into());
    }
    verify_server_name(&ParsedCertificate::try_from(certificate)?, name)
}

impl ServerCertVerifier for Verifier {
    fn verify_server_cert(
        &self,
        certificate: &CertificateDer,
        intermediates: &[CertificateDer],
        name: &ServerName,
        ocsp_response: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, rustls::Error> {
        let by_chain = self.by_chain.verify_server_cert(certificate, intermediates, name, ocsp_response, now);
        if by_chain.is_err() && self.authorities.iter().any(|authority| authority == certificate) {
            return verify_alone(certificate, name, now).map(|()| ServerCertVerified::assertion());
        }
        by_chain
    }

    // Either way, the server must prove that it has the certificate's key.
    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        self.by_chain.verify_tls12_signature(message, certificate, signature)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        self.by_chain.verify_tls13_signature(message, certificate, signature)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.by_chain.supported_verify_schemes()
    }
}
