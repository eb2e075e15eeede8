//! A proxy that puts the fake behind TLS.

use std::sync::Arc;

use fake_daemon::FakeDaemon;
use tokio::net::{TcpListener, TcpStream};
use tokio_rustls::TlsAcceptor;
use tokio_rustls::rustls::ServerConfig;
use tokio_rustls::rustls::crypto::ring;

/// Returns the proxy's URL, and the self-signed certificate that it shows, as PEM.
#[allow(deprecated)] // For want of post-quantum algorithms, which a test does without.
pub(crate) async fn start(daemon: &FakeDaemon) -> (String, String) {
    let target = daemon.url().trim_start_matches("http://").to_owned();
    let identity = rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()]).unwrap();
    let config = ServerConfig::builder_with_provider(ring::default_provider().into())
        .with_safe_default_protocol_versions()
        .unwrap()
        .with_no_client_auth()
        .with_single_cert(vec![identity.cert.der().clone()], identity.signing_key.into());
    let acceptor = TlsAcceptor::from(Arc::new(config.unwrap()));
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("https://{}", listener.local_addr().unwrap());
    tokio::spawn(async move {
        while let Ok((client, _)) = listener.accept().await {
            let (handshake, target) = (acceptor.accept(client), target.clone());
            tokio::spawn(async move {
                let (mut client, mut daemon) =
                    (handshake.await?, TcpStream::connect(target).await?);
                tokio::io::copy_bidirectional(&mut client, &mut daemon).await
            });
        }
    });
    (url, identity.cert.pem())
}
