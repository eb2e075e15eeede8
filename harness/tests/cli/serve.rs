use std::io::{BufRead, BufReader, read_to_string};
use std::process::{Child, Stdio};
use std::time::{Duration, Instant};

use daemon_transport::{
    AcpHttpTransport, AcpWsTransport, DaemonEvent, DaemonTransport, Endpoint, EventStream,
    RestSseTransport, http,
};
use futures::StreamExt;
use serde_json::{Value, json};

use crate::support::{Folder, blocks, interrupt};

pub(crate) struct Server {
    child: Child,
    pub(crate) url: String,
}

impl Server {
    pub(crate) fn start(script: &str, options: &str) -> Self {
        let folder = Folder::new();
        folder.write("script.yaml", script);
        let mut command = folder.command(&format!("serve --script script.yaml {options}"));
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let url = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Self { child, url }
    }

    async fn session<T: DaemonTransport + 'static>(&self, make: fn(Endpoint) -> T) -> OpenSession {
        let transport = Box::new(make(Endpoint::new(&self.url).unwrap()));
        let client = ServedClient { transport, url: format!("{}/session", self.url) };
        let created = client.post("", json!({"sessionScope": "thread"})).await;
        let id = created["sessionId"].as_str().unwrap();
        let from_the_start = daemon_transport::SubscribeOptions::default().with_last_event_id(0);
        let events = client.transport.subscribe_events(id, from_the_start);
        OpenSession {
            client: ServedClient { url: format!("{}/{id}", client.url), ..client },
            events,
        }
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = (self.child.kill(), self.child.wait());
    }
}

struct ServedClient {
    transport: Box<dyn DaemonTransport>,
    url: String,
}

impl ServedClient {
    async fn post(&self, path: &str, body: Value) -> Value {
        let request = http::Request::post(format!("{}{path}", self.url));
        let request = request.body(body.to_string().into()).unwrap();
        let response = self.transport.fetch(request, Default::default()).await.unwrap();
        serde_json::from_slice(response.body()).unwrap_or_default()
    }
}

struct OpenSession {
    client: ServedClient,
    events: EventStream,
}

impl OpenSession {
    /// Prompts once the stream is open, and gives the last thing that the stream yields.
    async fn last_event_after(
        &mut self,
        prompt: &str,
    ) -> Result<DaemonEvent, daemon_transport::Error> {
        let mut last = self.events.next().await.unwrap();
        let prompt = json!({"prompt": [{"type": "text", "text": prompt}]});
        // A fault may come before the answer does.
        let _ =
            http_client().post(format!("{}/prompt", self.client.url)).json(&prompt).send().await;
        while let Some(next) =
            tokio::time::timeout(Duration::from_secs(60), self.events.next()).await.unwrap()
        {
            last = next;
        }
        last
    }

    /// The chunks of a turn's answer, and its last event. `cancel` in place of a vote cancels the turn.
    async fn turn(&mut self, prompt: &str, vote: Option<&str>) -> (Vec<String>, DaemonEvent) {
        let Self { client, events } = self;
        let follow = async {
            let mut chunks = Vec::new();
            loop {
                let event = events.next().await.unwrap().unwrap();
                let data = event.data();
                match (event.event_type(), vote) {
                    ("turn_complete" | "turn_error", _) => return (chunks, event),
                    ("permission_request", None) => _ = client.post("/cancel", json!({})).await,
                    ("permission_request", Some(option)) => {
                        let path = format!("/permission/{}", data["requestId"].as_str().unwrap());
                        let outcome = json!({"outcome": "selected", "optionId": option});
                        client.post(&path, json!({"outcome": outcome})).await;
                    }
                    _ if data["update"]["sessionUpdate"] == "agent_message_chunk" => {
                        chunks.push(data["update"]["content"]["text"].as_str().unwrap().into());
                    }
                    _ => {}
                }
            }
        };
        let send = client.post("/prompt", json!({"prompt": [{"type": "text", "text": prompt}]}));
        let both =
            tokio::time::timeout(Duration::from_secs(60), futures::future::join(follow, send));
        both.await.expect("the turn hangs").0
    }
}

#[tokio::test]
async fn a_prompt_is_answered_word_by_word_at_a_pace() {
    let server = Server::start("paceMs: 10", "");
    let mut session = server.session(RestSseTransport::new).await;
    let started = Instant::now();
    let (chunks, end) = session.turn("a change", None).await;
    assert_eq!(chunks.concat(), "Hello from the fake daemon. You said: a change");
    assert_eq!((chunks.len(), &end.data()["stopReason"]), (9, &json!("end_turn")));
    assert!(started.elapsed() >= Duration::from_millis(90));
}

#[tokio::test]
async fn the_documented_script_plays_on_every_wire() {
    let server =
        Server::start(&blocks("guide/serve", "yaml")[0].replace("paceMs: 30", "paceMs: 0"), "-q");
    for mut session in [
        server.session(RestSseTransport::new).await,
        server.session(AcpHttpTransport::new).await,
        server.session(AcpWsTransport::new).await,
    ] {
        assert_eq!(session.turn("Deploy!", Some("proceed_once")).await.0.concat(), "Deployed.");
        assert_eq!(
            session.turn("ship it", Some("cancel")).await.0.concat(),
            "Nothing was deployed."
        );
        let (chunks, end) = session.turn("deploy", None).await;
        assert_eq!((chunks.len(), &end.data()["stopReason"]), (0, &json!("cancelled")));
        assert_eq!(session.turn("an essay", None).await.1.data()["stopReason"], "max_tokens");
        let (_, end) = session.turn("quota", None).await;
        assert_eq!(
            (end.event_type(), &end.data()["message"]),
            ("turn_error", &json!("Out of quota"))
        );
        let (chunks, _) = session.turn("permission", Some("proceed_once")).await;
        assert!(chunks.concat().ends_with("The file is written."));
    }
}

fn http_client() -> reqwest::Client {
    reqwest::Client::builder().no_proxy().build().unwrap()
}

#[tokio::test]
async fn the_token_is_required_and_stays_out_of_the_log() {
    let mut server = Server::start("{}", "--token s3cret");
    let request = || http_client().get(format!("{}/capabilities?t=s3cret", server.url));
    assert_eq!(request().send().await.unwrap().status(), 401);
    assert_eq!(request().bearer_auth("s3cret").send().await.unwrap().status(), 200);
    let mut log = BufReader::new(server.child.stderr.take().unwrap()).lines();
    assert!(log.next().unwrap().unwrap().ends_with("-> GET /capabilities?t=<token>"));
    interrupt(&server.child);
    assert!(server.child.wait().unwrap().success());
}

#[tokio::test]
async fn only_an_allowed_origin_may_call() {
    let server = Server::start("{}", "--allow-origin http://localhost:5173/");
    for (method, origin, status) in [
        (http::Method::OPTIONS, "http://localhost:5173", 204),
        (http::Method::GET, "http://localhost:5173", 200),
        (http::Method::GET, "http://localhost:5174", 403),
    ] {
        let request = http_client().request(method, format!("{}/health", server.url));
        let request = request.header("access-control-request-method", "GET");
        let response = request.header("origin", origin).send().await.unwrap();
        let granted = response.headers().get("access-control-allow-origin");
        assert_eq!(response.status(), status);
        assert_eq!(granted.is_some_and(|granted| granted == origin), status != 403);
    }
}

#[test]
fn a_bad_script_or_a_taken_port_is_refused() {
    let folder = Folder::new();
    folder.write("script.yaml", "rules:\n- steps:\n  - thnik: hi\n");
    folder
        .execute("serve --script script.yaml")
        .exits(2)
        .says("script.yaml:3")
        .says("mean `think`?");
    folder.write("script.yaml", "paceMs: 2s");
    folder.execute("serve --script script.yaml").exits(2).says("yaml:1: expected a whole number");
    folder.write("script.yaml", "paceMs: s3cret-t0ken");
    folder.execute("serve --script script.yaml --token s3cret-t0ken").exits(2).never_says("s3cret");
    let taken = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let port = taken.local_addr().unwrap().port();
    folder.execute(&format!("serve --port {port}")).exits(2).says(&format!("127.0.0.1:{port}"));
}

#[test]
fn a_mistake_in_a_step_on_the_daemon_is_refused_at_its_line() {
    let folder = Folder::new();
    for (step, why) in [
        ("daemon.restrat", "mean `daemon.restart`?"),
        ("daemon.hold: promt", "mean `prompt`?"),
        ("daemon.sever: {how: reset, session: $session}", "`$session` is not bound"),
        ("say: hi", "belongs in one of the `rules`"),
        ("{wait: 1, daemon.kill: null}", "is a `-` missing?"),
    ] {
        folder.write("script.yaml", format!("steps:\n- wait: 1\n- {step}\n"));
        folder.execute("serve --script script.yaml").exits(2).says("script.yaml:3").says(why);
    }
}

#[tokio::test]
async fn text_that_looks_like_a_number_or_a_variable_is_said_as_it_is() {
    let server =
        Server::start("{paceMs: 0, rules: [{steps: [say: 1.10, say: true, say: $HOME]}]}", "");
    let mut session = server.session(RestSseTransport::new).await;
    assert_eq!(session.turn("any", None).await.0, ["1.10", "true", "$HOME"]);
}

#[tokio::test]
async fn the_documented_faults_occur() {
    let server = Server::start(&blocks("guide/serve", "yaml")[1].replace("2000", "0"), "-q");
    let get =
        async |path: &str| http_client().get(format!("{}{path}", server.url)).send().await.unwrap();
    assert_eq!(get("/team/widgets").await.text().await.unwrap(), r#"{"widgets":[]}"#);
    assert_eq!([get("/health").await.status(), get("/health").await.status()], [503, 200]);

    let mut session = server.session(RestSseTransport::new).await;
    assert_eq!(session.last_event_after("crash").await.unwrap().event_type(), "session_died");
    for prompt in ["flaky", "outage"] {
        let mut session = server.session(RestSseTransport::new).await;
        assert!(session.last_event_after(prompt).await.is_err(), "{prompt}");
    }
}

#[tokio::test]
async fn a_script_waits_for_a_request_and_lets_a_held_one_go() {
    let script = "
steps:
  - daemon.hold: health
  - daemon.saw: health
  - daemon.saw: GET /go
  - daemon.release: health
  - daemon.finish: {session: nobody}
";
    let mut server = Server::start(script, "-q");
    let get = |path: &str| http_client().get(format!("{}{path}", server.url)).send();
    let mut held = tokio::spawn(get("/health"));
    assert!(tokio::time::timeout(Duration::from_millis(100), &mut held).await.is_err());
    get("/go").await.unwrap();
    assert_eq!(held.await.unwrap().unwrap().status(), 200);
    let complaint =
        BufReader::new(server.child.stderr.take().unwrap()).lines().next().unwrap().unwrap();
    assert!(
        complaint.contains("script.yaml:7: `daemon.finish`") && complaint.contains("nobody"),
        "{complaint}"
    );
}

#[tokio::test]
async fn a_failed_saw_is_told_at_the_end_and_fails_the_command() {
    let script = "
steps:
  - daemon.saw: GET /go
  - daemon.saw: {op: health, times: 1}
  - daemon.finish: {session: nobody}
  - wait: 3600000
  - daemon.saw: capabilities
";
    for (paths, failed_lines) in [
        (&["health", "capabilities", "go"][..], &[][..]),
        (&["health", "health", "capabilities", "go"], &[4]),
        (&["health"], &[3, 7]),
    ] {
        let mut server = Server::start(script, "-q");
        for path in paths {
            http_client().get(format!("{}/{path}", server.url)).send().await.unwrap();
        }
        interrupt(&server.child);
        let said = read_to_string(server.child.stderr.take().unwrap()).unwrap();
        let told = said.lines().filter_map(|line| line.strip_prefix("failed: script.yaml:"));
        let told =
            told.map(|line| line.split_once(": `daemon.saw`").unwrap().0.parse::<u8>().unwrap());
        assert_eq!(Vec::from_iter(told), failed_lines, "{said}");
        assert_eq!(server.child.wait().unwrap().code(), Some(i32::from(!failed_lines.is_empty())));
    }
}

#[tokio::test]
async fn the_log_gives_a_step_that_scripts_what_the_fake_lacks() {
    let stats = "session/5e63eed0-d70b-470e-afea-62266f741b5d/stats";
    let ask = async |server: &Server| {
        let transport = AcpWsTransport::new(Endpoint::new(&server.url).unwrap());
        let memory = http::Request::get(format!("{}/workspace/memory", server.url));
        let over_acp = transport.fetch(memory.body("".into()).unwrap(), Default::default()).await;
        let over_rest = http_client().get(format!("{}/{stats}?a=1", server.url)).send().await;
        [over_acp.unwrap().status(), over_rest.unwrap().status()]
    };
    let mut server = Server::start("{}", "");
    assert_eq!(ask(&server).await, [404, 404]);
    let log = BufReader::new(server.child.stderr.take().unwrap()).lines().map(Result::unwrap);
    let steps = Vec::from_iter(log.filter(|line| line.contains("- daemon.answer")).take(2));
    assert!(steps[1].contains("GET /session/{id}/stats"), "{steps:?}");
    let scripted = Server::start(&format!("steps:\n{}", steps.join("\n")), "-q");
    assert_eq!(ask(&scripted).await, [200, 200]);
}

#[tokio::test]
async fn steps_on_the_daemon_go_on_after_their_turn() {
    let script = "
rules:
  - steps:
      - daemon.kill
      - say: Never said.
      - daemon.answer: {op: GET /last, with: {result: $prompt}}
";
    let server = Server::start(&format!("paceMs: 0{script}"), "-q");
    server.session(RestSseTransport::new).await.last_event_after("go").await.unwrap();
    let last = async || http_client().get(format!("{}/last", server.url)).send().await.unwrap();
    let answered = async {
        while last().await.text().await.unwrap() != r#""go""# {
            tokio::time::sleep(Duration::from_millis(10)).await;
        }
    };
    tokio::time::timeout(Duration::from_secs(60), answered).await.unwrap();
}

#[test]
fn the_routes_are_listed_with_their_methods_and_fields() {
    let folder = Folder::new();
    let rows: Vec<Value> =
        serde_json::from_slice(&folder.command("list --routes --json").output().unwrap().stdout)
            .unwrap();
    let row = |route: &str| rows.iter().find(|row| row["route"] == route).unwrap();
    // The fake and the reference client have a table each.
    for (route, method, status) in daemon_transport::acp_routes() {
        // On ACP a prompt is answered at the end of its turn.
        let status = if method == "session/prompt" { 202 } else { status };
        assert_eq!(
            (&row(&route)["method"], &row(&route)["status"]),
            (&json!(method), &json!(status)),
            "{route}"
        );
    }
    let ignored = json!({"name": "approvalMode", "type": "string", "rest": "body", "acp": null});
    assert!(row("POST /session")["fields"].as_array().unwrap().contains(&ignored));
    assert_eq!(row("GET /workspace/memory")["op"], Value::Null);
    folder.execute("list --routes fork").exits(0).says("/branch").never_says("/prompt");
    folder.execute("list --routes nothing").exits(2).says("no route");
}
