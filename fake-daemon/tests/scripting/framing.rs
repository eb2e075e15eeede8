use fake_daemon::{Channel, Cut, Event};
use serde_json::json;

use crate::support::*;

#[tokio::test]
async fn each_framing_gives_these_sse_bytes() {
    let json = r#"{"a":"é"}"#;
    let comment = ": data: {\"a\":\"comment\"}\n";
    let cases = [
        (json!({}), format!("data: {json}\n\n")),
        (json!({"lineEnd": "crlf", "chunk": 1}), format!("data: {json}\r\n\r\n")),
        (json!({"lineEnd": "cr", "noSpace": true}), format!("data:{json}\r\r")),
        (json!({"multiline": true}), "data: {\ndata:   \"a\": \"é\"\ndata: }\n\n".into()),
        (json!({"comments": true}), format!("{comment}data: {json}\n\n")),
    ];
    for (choice, expected) in cases {
        let daemon = start().await;
        let (http, events) = StreamClient::http(&daemon).await;
        daemon.set_framing(framing(choice));
        daemon.send_rpc(Some(&http.session), &json.parse().unwrap()).unwrap();
        daemon.send_raw(&http.session, "raw").unwrap();
        daemon.sever(Channel::SessionStream, None, Cut::End).await;
        assert_eq!(events.read_to_end().await.0, format!("retry: 3000\n\n{expected}raw"));
    }
}

#[tokio::test]
async fn a_bom_stands_directly_before_the_first_data() {
    let daemon = start().await;
    let session = new_session(&daemon).await;
    daemon.set_framing(framing(json!({"bom": true, "comments": true})));
    let events = Sse::rest(&daemon, &session).await;
    (0..2).for_each(|_| _ = daemon.emit(Some(&session), note("")));
    daemon.sever(Channel::SessionStream, None, Cut::End).await;
    let (text, _) = events.read_to_end().await;
    assert!(text.starts_with("\u{feff}data: {\"id\":2,") && text.contains("\nid: 2\n"), "{text}");
    assert_eq!(text.matches('\u{feff}').count(), 1);
}

#[tokio::test]
async fn http_chunks_have_the_size_asked_for() {
    let daemon = start().await;
    let session = new_session(&daemon).await;
    let mut events = Sse::rest(&daemon, &session).await;
    events.read_through("\n\n").await;
    daemon.set_framing(framing(json!({"chunk": 3})));
    daemon.send_raw(&session, "abcdefg").unwrap();
    for expected in ["abc", "def", "g"] {
        assert_eq!(with_deadline(events.response.chunk()).await.unwrap().unwrap(), expected);
    }
}

#[tokio::test]
async fn websocket_fragments_and_pings_give_these_bytes() {
    let daemon = start().await;
    let session = new_session(&daemon).await;
    let mut socket = with_deadline(client(&daemon).socket(Some(&session))).await.unwrap();
    daemon.set_framing(framing(json!({"fragment": 2, "pings": true, "chunk": 1})));
    daemon.send_raw(&session, "aé").unwrap();
    daemon.sever(Channel::Websocket, None, Cut::Close).await;
    assert_eq!(
        drain(socket.get_mut()).await.0,
        b"\x89\x04fake\x01\x02a\xc3\x89\x04fake\x80\x01\xa9"
    );
}

#[tokio::test]
async fn a_flood_is_one_frame_that_never_ends() {
    let daemon = start().await;
    let mut ws = StreamClient::ws(&daemon).await;
    let events = Sse::rest(&daemon, &ws.session).await;
    daemon.flood(&ws.session, 1 << 20).unwrap();
    daemon.emit(Some(&ws.session), note("would end it")).unwrap();
    let (_, (text, _), end) =
        tokio::join!(daemon.sever(Channel::All, None, Cut::Close), events.read_to_end(), ws.end());
    let filler = text.strip_prefix("retry: 3000\n\ndata: ").unwrap();
    assert!(filler.len() >= 1 << 20 && !filler.contains('\n'));
    assert_eq!(end, "cut");
}

#[tokio::test]
async fn emit_gives_an_events_id_and_its_type_cant_break_the_frame() {
    let daemon = start().await;
    let session = new_session(&daemon).await;
    assert_eq!(daemon.emit(None, note("")), Ok(None));

    let mut rest = Sse::rest(&daemon, &session).await;
    rest.read_through("retry: 3000\n\n").await;
    assert_eq!(daemon.emit(Some(&session), Event::new("a\"\nb", json!(1)).unnumbered()), Ok(None));
    assert_eq!(daemon.emit(Some(&session), note("")), Ok(Some(3)));
    assert_eq!(
        rest.read_through("\"data\":1,").await,
        "event: a\"\ndata: {\"v\":1,\"type\":\"a\\\"\\nb\",\"data\":1,"
    );
}

#[tokio::test]
async fn a_paused_consumer_loses_nothing() {
    let daemon = start().await;
    let session = new_session(&daemon).await;
    let events = Sse::rest(&daemon, &session).await;
    let event = note(&"a".repeat(200));
    (0..20_000).for_each(|_| _ = daemon.emit(Some(&session), event.clone()));
    let close = async {
        with_deadline(daemon.drained()).await;
        daemon.sever(Channel::SessionStream, None, Cut::End).await
    };
    let (_, (text, orderly)) = tokio::join!(close, events.read_to_end());
    let ids = text.lines().filter_map(|line| line.strip_prefix("id: ")?.parse::<u64>().ok());
    assert!(orderly && ids.eq(2..20_002));
    assert_eq!(daemon.frames().len(), 2_000);
}

#[tokio::test]
async fn a_websocket_within_an_endless_frame_is_not_closed_for_lack_of_a_pong() {
    let daemon = start().await;
    let flooded = StreamClient::ws(&daemon).await;
    daemon.flood(&flooded.session, 1).unwrap();
    tokio::time::pause();
    tokio::time::sleep(std::time::Duration::from_secs(60)).await;
    assert_eq!(daemon.open(Channel::Websocket), 1);
}
