//! A fake that stands in for a real daemon, and one scenario to audit it with.

use std::collections::BTreeMap;

use daemon_bare_client::{Client, Request};
use fake_daemon::{Answer, Config, FakeDaemon};
use serde_json::Value;

use crate::support::{Folder, RunOutput};

pub(crate) const REPORTS: [&str; 4] = ["r.json", "r.xml", "r.html", "r.md"];

pub(crate) struct Audited {
    pub(crate) daemon: FakeDaemon,
    pub(crate) folder: Folder,
}

impl Audited {
    /// `body` is the scenario, without its name and its clause.
    pub(crate) async fn start(config: Config, body: &str) -> Self {
        let folder = Folder::new();
        folder.write("s/clauses.yaml", "clauses: [{id: x-own, rules: {1: {text: It holds.}}}]");
        folder.write("s/a.yaml", format!("name: It works\nclause: x-own\nrule: 1\n{body}"));
        Self { daemon: FakeDaemon::start(config).await.unwrap(), folder }
    }

    pub(crate) fn arguments(&self, command: &str) -> String {
        let reports = "--json r.json --junit r.xml --html r.html --markdown r.md";
        format!("{command} --scenarios s {reports} --daemon {}", self.daemon.url())
    }

    pub(crate) fn execute(&self, command: &str) -> RunOutput {
        self.folder.execute(&self.arguments(command))
    }

    /// A call by the daemon's own user.
    pub(crate) async fn call(&self, line: &str, body: Option<Value>) -> Value {
        let request = Request { body: body.map(|it| it.to_string()), ..Request::new(line) };
        let client = Client::new(self.daemon.url(), None).unwrap();
        client.call(request).await.unwrap().json.unwrap()
    }

    pub(crate) async fn sessions(&self) -> Vec<Value> {
        let mut page = self.call("GET /workspace/%2Fworkspace/sessions", None).await;
        serde_json::from_value(page["sessions"].take()).unwrap()
    }
}

pub(crate) fn http(status: u16, headers: &[(&str, &str)], body: impl ToString) -> Answer {
    let headers = BTreeMap::from_iter(headers.iter().map(|&(name, it)| (name.into(), it.into())));
    Answer::Http { status, headers, body: body.to_string(), endless: false }
}
