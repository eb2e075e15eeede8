//! https and wss.

use daemon_transport::{Endpoint, ErrorKind, NewSession, Session, TransportType};
use fake_daemon::{Config, FakeDaemon};

use crate::support;

#[path = "../support/tls_proxy.rs"]
mod tls_proxy;

/// The fake behind TLS, its endpoint, and the self-signed certificate that it shows.
async fn daemon_behind_tls() -> (FakeDaemon, Endpoint, String) {
    let mut config = Config::default();
    config.token = Some("secret".into());
    let daemon = FakeDaemon::start(config).await.unwrap();
    let (url, certificate) = tls_proxy::start(&daemon).await;
    (daemon, Endpoint::new(&url).unwrap().with_token("secret"), certificate)
}

#[tokio::test]
async fn a_turn_runs_over_tls_on_each_transport() {
    let (_daemon, endpoint, certificate) = daemon_behind_tls().await;
    let endpoint = endpoint.with_root_certificates(certificate);
    for wire in TransportType::ALL {
        let client = support::client(&endpoint, wire);
        let session = Session::create(client, NewSession::default()).await.unwrap();
        _ = support::say(&session, "hi").await;
        assert_eq!(support::entries(&session), support::greeting("hi"), "{wire}");
    }
}

#[tokio::test]
async fn a_certificate_that_is_not_trusted_stops_the_request_before_the_token() {
    let (daemon, endpoint, _) = daemon_behind_tls().await;
    let (_, _, another) = daemon_behind_tls().await;
    let endpoint = endpoint.with_root_certificates(another);
    for wire in TransportType::ALL {
        let created = support::client(&endpoint, wire).create_session(NewSession::default()).await;
        let error = created.unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Closed);
        assert!(error.to_string().contains("certificate"), "{wire}: {error}");
    }
    assert_eq!(daemon.accepted(), 0);
}

#[tokio::test]
async fn roots_that_are_not_pem_are_named_as_the_cause() {
    let (_daemon, endpoint, _) = daemon_behind_tls().await;
    let client = support::client(&endpoint.with_root_certificates("junk"), TransportType::Rest);
    assert!(client.health().await.unwrap_err().to_string().contains("PEM"));
}
