//! Files that users saved with earlier commits still open and run. Those in `saved/` must never be edited.

use daemon_bare_client::{Client, Request};
use serde_json::json;

use crate::serve::Server;
use crate::support::Folder;

const SAVED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/harness/tests/cli/saved");

#[tokio::test(flavor = "multi_thread")]
async fn files_of_earlier_commits_open_and_run() {
    let folder = Folder::new();
    for commit in ["590cd75", "0faa2b6"] {
        std::os::unix::fs::symlink(format!("{SAVED}/{commit}"), folder.path(commit)).unwrap();
        let scenarios = format!("run --strict --scenarios {commit}/scenarios");
        folder.execute(&scenarios).exits(0);
        // Each baseline is the published SDK's, and lists this case under its earlier name.
        let case = "event-shape/known.permission_request/acp-ws";
        let ran = folder.execute(&format!("run {case} --baseline {commit}/baseline.yaml"));
        ran.exits(1).says(&format!("`{case}` passes now")).never_says("matches no case");
    }
    let own = "run permission_request/acp-ws --scenarios 590cd75/scenarios";
    folder.execute(&format!("{own} --baseline 590cd75/baseline.yaml")).exits(1).says("passes now");

    let driver = "--driver 'python3 -B 590cd75/driver/driver.py'";
    folder.execute(&format!("run --strict --scenarios 590cd75/scenarios {driver}")).exits(0);

    let get = async |server: &Server, line| {
        let client = Client::new(&server.url, None).unwrap();
        client.call(Request::new(line)).await.unwrap().json.unwrap()
    };
    let server = Server::start(&folder.read("0faa2b6/script.yaml"), "--quiet");
    assert_eq!(get(&server, "GET /team/widgets").await, json!({"widgets": []}));
    let server = Server::start(&folder.read("590cd75/script.yaml"), "--quiet");
    let capabilities = get(&server, "GET /capabilities").await;
    assert_eq!(capabilities["transports"], json!(["rest", "acp-http", "acp-ws"]));

    let daemon = format!("--daemon {}", server.url);
    folder.execute(&format!("audit --strict --scenarios 0faa2b6/audit {daemon}")).exits(0);
    let shapes = "--transport rest --against 0faa2b6/shapes.json";
    folder.execute(&format!("diff {shapes} {daemon}")).exits(0).says("no change");
}
