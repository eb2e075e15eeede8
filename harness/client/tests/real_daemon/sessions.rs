//! A `Session` through what only the real daemon does.

use daemon_transport::{
    DaemonClient, Entry, NewSession, Session, SessionState, Transcript, TransportType, Turn, Vote,
};
use futures::StreamExt;
use serde_json::{Value, json};

use crate::daemon;
use crate::restrictions::send_request;
use crate::support::{client, entries, greeting, live_events, say, with_deadline};

#[tokio::test]
#[ignore = "needs the real daemon"]
async fn a_rewind_takes_the_undone_turns_out_of_the_transcript() {
    let daemon = daemon().await;
    for wire in TransportType::ALL {
        let session =
            Session::create(client(&daemon.endpoint, wire), <_>::default()).await.unwrap();
        for prompt in ["kept", "undone"] {
            _ = say(&session, prompt).await;
        }
        let (client, route) = (session.client(), format!("/session/{}/rewind", session.id()));
        let (_, points) =
            send_request(&client, &format!("GET {route}/snapshots"), Value::Null).await;
        let target = json!({"promptId": points["snapshots"][1]["promptId"]});
        assert_eq!(
            send_request(&client, &format!("POST {route}"), target).await.0,
            200,
            "{points}"
        );
        with_deadline(session.view().until(|it| (it.resyncs() > 0).then_some(()))).await.unwrap();
        assert_eq!(entries(&session), greeting("kept"), "{wire}");

        let rest = DaemonClient::new(daemon.endpoint.clone());
        assert_eq!(entries(&Session::load(rest, session.id()).await.unwrap()), greeting("kept"));
        session.close().await.unwrap();
    }
}

#[cfg(target_os = "linux")]
#[tokio::test]
#[ignore = "needs the real daemon"]
async fn a_session_goes_on_after_its_agent_is_killed() {
    /// The daemon's descendants that serve ACP, and start no other that does.
    fn agents(process: &str) -> Vec<String> {
        let read =
            |file| std::fs::read_to_string(format!("/proc/{process}/{file}")).unwrap_or_default();
        let below = Vec::from_iter(
            read(format!("task/{process}/children")).split_whitespace().flat_map(agents),
        );
        let is_agent = below.is_empty() && read("cmdline".into()).contains("\0--acp\0");
        if is_agent { vec![process.to_owned()] } else { below }
    }
    let daemon = daemon().await;
    for wire in TransportType::ALL {
        let session =
            Session::create(client(&daemon.endpoint, wire), <_>::default()).await.unwrap();
        _ = say(&session, "before").await;
        let agents = agents(&std::env::var("DAEMON_PID").unwrap()).join(" ");
        let kill =
            std::process::Command::new("sh").args(["-c", &format!("kill -9 {agents}")]).status();
        assert!(kill.unwrap().success());
        let noticed = |it: &Transcript| {
            (it.resyncs() > 0 || !matches!(it.state(), SessionState::Live)).then_some(())
        };
        with_deadline(session.view().until(noticed)).await.unwrap();

        assert!(matches!(say(&session, "after").await, Turn::Finished(_)), "{wire}");
        assert_eq!(entries(&session), ["before", "after"].map(greeting).concat(), "{wire}");
        session.close().await.unwrap();
    }
}

#[tokio::test]
#[ignore = "needs the real daemon"]
async fn a_session_of_a_second_workspace_is_created_and_loaded_there() {
    let daemon = daemon().await;
    let cwd = format!("{}-second", daemon.workspace);
    std::fs::create_dir(&cwd).unwrap();
    let rest = DaemonClient::new(daemon.endpoint.clone());
    let (status, added) = send_request(&rest, "POST /workspaces", json!({"cwd": cwd})).await;
    assert_eq!(status, 201, "{added}");
    let there = daemon.endpoint.clone().with_workspace(&cwd);
    // The endpoint names the workspace, or else the call that creates the session.
    let named = || NewSession::default().with_cwd(&cwd);
    let mut ways =
        TransportType::ALL.map(|wire| (client(&daemon.endpoint, wire), named())).to_vec();
    ways.push((client(&there, TransportType::AcpWs), NewSession::default()));
    for (client, new) in ways {
        let session = Session::create(client.clone(), new).await.unwrap();
        _ = say(&session, "hi").await;
        let id = session.id().to_owned();
        client.close_session(&id).await.unwrap();
        let session = Session::load(client.clone(), &id).await.unwrap();
        assert_eq!(entries(&session), greeting("hi"), "{client:?}");
        assert!(client.list_sessions(&cwd).await.unwrap().iter().any(|it| it.session_id == id));
        session.close().await.unwrap();
    }
}

#[tokio::test]
#[ignore = "needs the real daemon"]
async fn the_model_gets_the_answers_to_its_questions() {
    let daemon = daemon().await;
    let options = ["Red", "Blue"].map(|label| json!({"label": label, "description": "A colour"}));
    let questions =
        json!({"questions": [{"question": "Which?", "header": "Colour", "options": options}]});
    for wire in TransportType::ALL {
        let session =
            Session::create(client(&daemon.endpoint, wire), <_>::default()).await.unwrap();
        let mut events = live_events(&session.client(), session.id()).await;
        let answer = async {
            let asked = with_deadline(session.view().until(|it| it.permissions().first().cloned()))
                .await
                .unwrap();
            assert!(
                session
                    .vote(&asked.request_id, Vote::answer("proceed_once", ["Blue"]))
                    .await
                    .unwrap()
            );
        };
        let prompt = format!("CALL_TOOL ask_user_question {questions}");
        _ = tokio::join!(say(&session, &prompt), answer);
        while !with_deadline(events.next())
            .await
            .unwrap()
            .unwrap()
            .raw_data()
            .contains("**Colour**: Blue")
        {}
        session.close().await.unwrap();
    }
}

#[tokio::test]
#[ignore = "needs the real daemon"]
async fn a_subagents_words_are_no_part_of_the_answer() {
    let daemon = daemon().await;
    let task = json!({"description": "Greet", "prompt": "Greet", "subagent_type": "general-purpose", "run_in_background": false});
    for wire in TransportType::ALL {
        let unasked = NewSession::default().with_approval_mode("yolo");
        let session = Session::create(client(&daemon.endpoint, wire), unasked).await.unwrap();
        _ = say(&session, &format!("CALL_TOOL agent {task}")).await;
        let all = entries(&session);
        let [_, Entry::Tool(call), Entry::Agent(said)] = &all[..] else {
            panic!("{wire}: {all:?}")
        };
        assert_eq!([&call.subagent_text, said], ["Hello, world."; 2], "{wire}");
        session.close().await.unwrap();
    }
}
