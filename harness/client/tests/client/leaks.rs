//! Dropping a transport leaves nothing behind.

use std::sync::Arc;

use daemon_transport::{
    AutoReconnectTransport, DaemonClient, NewSession, PromptRequest, Session, TransportType,
};
use fake_daemon::{Channel, Op, Stage};
use tokio::runtime::{Builder, Handle};

use crate::support::{self, with_deadline};
use crate::{daemon, until};

#[test]
fn dropping_a_busy_transport_leaks_no_task_and_no_socket() {
    // The daemon has its own runtime, so that every task counted is the client's.
    let daemons = Builder::new_multi_thread().worker_threads(1).enable_all().build().unwrap();
    let clients = Builder::new_current_thread().enable_all().build().unwrap();
    for (wire, wrapped) in TransportType::ALL.into_iter().flat_map(|it| [(it, false), (it, true)]) {
        let (daemon, endpoint) = daemons.block_on(daemon());
        let transport = match wrapped {
            true => Arc::new(AutoReconnectTransport::new(endpoint.clone(), wire)),
            false => support::transport(&endpoint, wire),
        };
        clients.block_on(async {
            let client = DaemonClient::with_transport(endpoint, transport);
            client.health().await.unwrap();
            let session = Session::create(client.clone(), NewSession::default()).await.unwrap();
            let mut view = session.view();
            daemon.hold(Op::ListAgents, Stage::Reply, None);
            let under_way = async {
                view.until(|transcript| transcript.entries().get(1).cloned()).await;
                until(&daemon, || daemon.operations().iter().any(|it| it.op == Op::ListAgents)).await;
            };
            tokio::select! {
                () = with_deadline(under_way) => {}
                turn = session.prompt(PromptRequest::text("HANG"), <_>::default()) => panic!("{turn:?}"),
                agents = client.list_agents() => panic!("{agents:?}"),
            }
            let tasks = || Handle::current().metrics().num_alive_tasks();
            assert!(tasks() > 0 && daemon.open(Channel::All) > 0);

            drop((session, client));
            until(&daemon, || daemon.open(Channel::All) == 0).await;
            with_deadline(async {
                while tasks() > 0 {
                    tokio::task::yield_now().await;
                }
            })
            .await;
        });
    }
}
