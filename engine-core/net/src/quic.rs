//! The settings of QUIC and its TLS.
//!
//! A server makes a new certificate each time that it starts, and a client takes any. Only a password tells the real
//! server from another.

use std::error::Error;
use std::sync::Arc;
use std::time::Duration;

use quinn::crypto::rustls::{QuicClientConfig, QuicServerConfig};
use quinn::rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use quinn::rustls::crypto::{self, CryptoProvider, WebPkiSupportedAlgorithms};
use quinn::rustls::pki_types::{CertificateDer, PrivatePkcs8KeyDer, ServerName, UnixTime};
use quinn::rustls::version::TLS13;
use quinn::rustls::{self, DigitallySignedStruct, SignatureScheme};
use quinn::{ClientConfig, ServerConfig, TransportConfig};
use rcgen::{CertificateParams, KeyPair};

use crate::Terms;
use crate::congestion::FlooredCubic;

/// The name of the protocol, and of every server.
pub(crate) const NAME: &str = "loam";

const MOST_UNREAD_FROM_CLIENT: u32 = 256 << 10;
const MOST_UNREAD_FROM_SERVER: u32 = 1 << 20;
const MOST_UNCONFIRMED_BYTES: u64 = 512 << 10;
/// Past these, the oldest datagrams are let go.
const MOST_UNSENT_DATAGRAM_BYTES: usize = 64 << 10;
const MOST_UNREAD_DATAGRAM_BYTES: usize = 256 << 10;
const MOST_UNANSWERED_CALLERS: usize = 1024;
const MOST_BYTES_OF_A_CALLER: u64 = 16 << 10;

#[derive(Debug)]
struct AnyCertificate(WebPkiSupportedAlgorithms);

pub(crate) fn server_config(terms: &Terms) -> Result<ServerConfig, Box<dyn Error>> {
    let signer = KeyPair::generate_for(&rcgen::PKCS_ED25519)?;
    let certificate = CertificateParams::new([NAME.to_owned()])?.self_signed(&signer)?;
    let key = PrivatePkcs8KeyDer::from(signer.serialize_der());
    let mut tls = rustls::ServerConfig::builder_with_provider(provider())
        .with_protocol_versions(&[&TLS13])?
        .with_no_client_auth()
        .with_single_cert(vec![certificate.der().clone()], key.into())?;
    (tls.alpn_protocols, tls.send_tls13_tickets) = (vec![NAME.into()], 0);
    let mut config = ServerConfig::with_crypto(Arc::new(QuicServerConfig::try_from(tls)?));
    config.transport_config(transport(terms, 1, MOST_UNREAD_FROM_CLIENT)?);
    config.max_incoming(MOST_UNANSWERED_CALLERS).incoming_buffer_size(MOST_BYTES_OF_A_CALLER);
    Ok(config)
}

pub(crate) fn client_config(terms: &Terms) -> Result<ClientConfig, Box<dyn Error>> {
    let builder = rustls::ClientConfig::builder_with_provider(provider()).with_protocol_versions(&[&TLS13])?;
    let verifier = Arc::new(AnyCertificate(builder.crypto_provider().signature_verification_algorithms));
    let mut tls = builder.dangerous().with_custom_certificate_verifier(verifier).with_no_client_auth();
    tls.alpn_protocols = vec![NAME.into()];
    let mut config = ClientConfig::new(Arc::new(QuicClientConfig::try_from(tls)?));
    config.transport_config(transport(terms, 0, MOST_UNREAD_FROM_SERVER)?);
    Ok(config)
}

#[expect(deprecated, reason = "it lacks post-quantum key exchange, and the provider that has it is a large C library")]
fn provider() -> Arc<CryptoProvider> {
    Arc::new(crypto::ring::default_provider())
}

/// The other end may open this many `streams`.
fn transport(terms: &Terms, streams: u32, most_unread: u32) -> Result<Arc<TransportConfig>, Box<dyn Error>> {
    let mut config = TransportConfig::default();
    config
        .max_concurrent_bidi_streams(streams.into())
        .max_concurrent_uni_streams(0_u32.into())
        .stream_receive_window(most_unread.into())
        .receive_window(most_unread.into())
        .send_window(MOST_UNCONFIRMED_BYTES)
        .datagram_send_buffer_size(MOST_UNSENT_DATAGRAM_BYTES)
        .datagram_receive_buffer_size(Some(MOST_UNREAD_DATAGRAM_BYTES))
        .max_idle_timeout(Some(terms.longest_silence.try_into()?))
        .keep_alive_interval(Some((terms.longest_silence / 8).min(Duration::from_secs(1))))
        // A lost first packet is sent again after three times this.
        .initial_rtt(Duration::from_millis(50))
        .congestion_controller_factory(Arc::new(FlooredCubic));
    Ok(Arc::new(config))
}

impl ServerCertVerifier for AnyCertificate {
    fn verify_server_cert(
        &self,
        _: &CertificateDer<'_>,
        _: &[CertificateDer<'_>],
        _: &ServerName<'_>,
        _: &[u8],
        _: UnixTime,
    ) -> Result<ServerCertVerified, rustls::Error> {
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        crypto::verify_tls12_signature(message, certificate, signature, &self.0)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        crypto::verify_tls13_signature(message, certificate, signature, &self.0)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.0.supported_schemes()
    }
}
