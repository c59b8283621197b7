//! The other end is bare QUIC here, so that it can say what no `Host` would.

use std::net::SocketAddr;
use std::sync::Arc;

use loam_net::{Event, Peer};
use quinn::crypto::rustls::{QuicClientConfig, QuicServerConfig};
use quinn::rustls::client::danger::{HandshakeSignatureValid as Valid, ServerCertVerified, ServerCertVerifier};
use quinn::rustls::pki_types::{CertificateDer as Der, PrivatePkcs8KeyDer, ServerName, UnixTime};
use quinn::rustls::{self, DigitallySignedStruct as Signed, Error, SignatureScheme};
use quinn::{ClientConfig, Connection, ConnectionError, Endpoint, ServerConfig};
use tokio::runtime::{Builder, Runtime};

use crate::support::{End, PATIENCE, terms, with_password};

#[derive(Debug)]
struct Trusting;

struct Bare {
    runtime: Runtime,
    endpoint: Endpoint,
}

impl Bare {
    #[expect(deprecated, reason = "these choose the provider that the crate uses")]
    fn new() -> Self {
        let runtime = Builder::new_current_thread().enable_all().build().unwrap();
        let identity = rcgen::generate_simple_self_signed(["loam".to_owned()]).unwrap();
        let key = PrivatePkcs8KeyDer::from(identity.signing_key.serialize_der()).into();
        let server = rustls::ServerConfig::builder().with_no_client_auth();
        let mut server = server.with_single_cert(vec![identity.cert.der().clone()], key).unwrap();
        let client = rustls::ClientConfig::builder().dangerous().with_custom_certificate_verifier(Arc::new(Trusting));
        let mut client = client.with_no_client_auth();
        (server.alpn_protocols, client.alpn_protocols) = (vec!["loam".into()], vec!["loam".into()]);
        let server = ServerConfig::with_crypto(Arc::new(QuicServerConfig::try_from(server).unwrap()));
        let mut endpoint =
            runtime.block_on(async { Endpoint::server(server, "127.0.0.1:0".parse().unwrap()) }).unwrap();
        endpoint.set_default_client_config(ClientConfig::new(Arc::new(QuicClientConfig::try_from(client).unwrap())));
        Self { runtime, endpoint }
    }

    fn run<T>(&self, work: impl Future<Output = T>) -> T {
        self.runtime.block_on(async { tokio::time::timeout(PATIENCE, work).await }).unwrap()
    }

    fn call(&self, server: SocketAddr) -> Connection {
        self.run(async { self.endpoint.connect(server, "loam").unwrap().await.unwrap() })
    }

    /// Says this and no more, and gives the reason for which the server then closes.
    fn say(&self, server: SocketAddr, bytes: &[u8]) -> String {
        let connection = self.call(server);
        self.run(async {
            let (mut send, _receive) = connection.open_bi().await.unwrap();
            send.write_all(bytes).await.unwrap();
            send.finish().unwrap();
            let ConnectionError::ApplicationClosed(close) = connection.closed().await else { panic!("no reason") };
            String::from_utf8(close.reason.to_vec()).unwrap()
        })
    }
}

#[test]
fn a_proof_is_of_no_use_to_one_who_poses_as_the_server() {
    let (server, bare) = (End::server(with_password("right"), 1), Bare::new());
    let mut client = End::client(bare.endpoint.local_addr().unwrap(), with_password("right"));
    let mut greeting = [0; 68];
    bare.run(async {
        let connection = bare.endpoint.accept().await.unwrap().await.unwrap();
        let (mut send, mut receive) = connection.accept_bi().await.unwrap();
        receive.read_exact(&mut greeting).await.unwrap();
        send.write_all(&greeting[36..]).await.unwrap();
        connection.closed().await;
    });
    assert_eq!(client.leaving_of(Peer::SERVER), "the server does not know the password, so it is not the real one");
    assert_eq!(bare.say(server.address(), &greeting), "the password is wrong");
}

#[test]
fn a_greeting_or_a_packet_that_is_cut_short_drops_only_its_sender() {
    let (mut server, bare) = (End::server(terms(), 2), Bare::new());
    let mut player = server.admit(terms());
    let greeting = [&7_u32.to_le_bytes()[..], blake3::hash(b"farm").as_bytes(), &[0; 32]].concat();
    for bytes in [&greeting[..2], &greeting[..67], &[&greeting[..], &[9, 0, 0, 0, 1]].concat()] {
        assert_eq!(bare.say(server.address(), bytes), "a packet was cut short");
        server.talk_with(&mut player);
    }
    assert!(bare.say(server.address(), b"GET /").contains("another version"));
}

#[test]
fn callers_that_never_greet_keep_nobody_out() {
    let (mut server, bare) = (End::server(terms(), 1), Bare::new());
    let callers = Vec::from_iter((0..300).map(|_| bare.call(server.address())));
    bare.run(callers[0].closed());
    assert!(!server.take_events().iter().any(|event| matches!(event, Event::Joined(..))));
    let mut player = server.admit(terms());
    server.talk_with(&mut player);
}

impl ServerCertVerifier for Trusting {
    fn verify_server_cert(
        &self,
        _: &Der<'_>,
        _: &[Der<'_>],
        _: &ServerName<'_>,
        _: &[u8],
        _: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(&self, _: &[u8], _: &Der<'_>, _: &Signed) -> Result<Valid, Error> {
        Ok(Valid::assertion())
    }

    fn verify_tls13_signature(&self, _: &[u8], _: &Der<'_>, _: &Signed) -> Result<Valid, Error> {
        Ok(Valid::assertion())
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        vec![SignatureScheme::ED25519]
    }
}
