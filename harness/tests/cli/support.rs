//! A scratch folder to run the executable in, and scenarios with known outcomes.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Output};

use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;

pub(crate) const EXECUTABLE: &str = env!("CARGO_BIN_EXE_daemon-conformance");

pub(crate) const PASSES: &str = "steps: [{call: {request: GET /health, status: 200}}]";
pub(crate) const FAILS: &str = "steps: [{call: {request: GET /health, status: 418}}]";
pub(crate) const WARNS: &str =
    "level: should\nsteps: [{call: {request: GET /health, status: 418}}]";
pub(crate) const IS_BLOCKED: &str =
    "setup: [{call: {request: GET /health, status: 418}}]\nsteps: [{state: {type: rest}}]";

/// A driver for `rest` that can tell its state, and runs the command in `$1` for a `fetch`.
pub(crate) const SH_DRIVER: &str = r#"
answer() { printf '{"jsonrpc":"2.0","id":%s,"result":%s}\n' "$id" "$1"; }
while read -r line; do
  id=$((id + 1))
  case $line in
    *'"hello"'*) answer '{"version":1,"name":"sh","transports":["rest"],"features":[]}' ;;
    *'"state"'*) answer '{"type":"rest","supportsReplay":true,"connected":true}' ;;
    *'"fetch"'*) . "./$1" ;;
    *) answer '{}' ;;
  esac
done
"#;

pub(crate) struct Folder(tempfile::TempDir);

impl Folder {
    pub(crate) fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        fs::create_dir(folder.path("s")).unwrap();
        folder
    }

    /// Has, for each stem, the one case `auth/STEM/rest` in the folder `s`.
    pub(crate) fn with(scenarios: &[(&str, &str)]) -> Self {
        let folder = Self::new();
        scenarios.iter().for_each(|(stem, body)| folder.scenario(stem, body));
        folder
    }

    pub(crate) fn scenario(&self, stem: &str, body: &str) {
        let text = format!("name: It works\nclause: auth\ntransports: rest\n{body}\n");
        self.write(&format!("s/{stem}.yaml"), text);
    }

    /// Returns the option that names a driver which does `on_fetch` in place of a call.
    pub(crate) fn sh_driver(&self, on_fetch: &str) -> &'static str {
        self.write("driver.sh", SH_DRIVER);
        self.write("fetch.sh", on_fetch);
        "--driver 'sh driver.sh fetch.sh'"
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::write(self.path(name), content).unwrap();
    }

    pub(crate) fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub(crate) fn json(&self, name: &str) -> Value {
        self.read(name).parse().unwrap()
    }

    /// The outcomes in `r.json`.
    pub(crate) fn outcomes(&self) -> Vec<String> {
        let report = self.json("r.json");
        let cases = report["cases"].as_array().unwrap().iter();
        cases.map(|case| case["outcome"].as_str().unwrap().to_owned()).collect()
    }

    pub(crate) fn command(&self, arguments: &str) -> Command {
        self.program(EXECUTABLE, shlex::split(arguments).unwrap())
    }

    pub(crate) fn shell(&self, script: &str) -> Command {
        self.program("sh", vec!["-c".into(), script.into()])
    }

    fn program(&self, program: &str, arguments: Vec<String>) -> Command {
        let installed = Path::new(EXECUTABLE).parent().unwrap().display();
        let mut command = Command::new(program);
        command.args(arguments).current_dir(self.0.path());
        command.env("PATH", format!("{installed}:{}", std::env::var("PATH").unwrap()));
        for name in ["DAEMON_TOKEN", "NO_COLOR", "CLICOLOR", "CLICOLOR_FORCE"] {
            command.env_remove(name);
        }
        command
    }

    pub(crate) fn execute(&self, arguments: &str) -> RunOutput {
        self.command(arguments).output().unwrap().into()
    }

    /// Runs a user's test target on the scenarios in `s` that have `baseline` in their names, with the baseline `b.yaml`.
    pub(crate) fn test_target(&self, environment: &[(&str, &str)]) -> RunOutput {
        let mut command = Command::new(std::env::current_exe().unwrap());
        // Both this binary and the target inside it read these arguments.
        command.args(["baseline", "--skip", "::", "--include-ignored", "--nocapture"]);
        for name in ["WRITE_BASELINE", "CONFORMANCE_CONTRACT", "CONFORMANCE_LONG"] {
            command.env_remove(name);
        }
        command.envs(environment.iter().copied()).env("SUITE_FOLDER", self.path(""));
        command.output().unwrap().into()
    }

    /// Runs the scenarios in `s`, and reports to `r.json`.
    pub(crate) fn run(&self, options: &str) -> RunOutput {
        self.execute(&format!("run --scenarios s --json r.json {options}"))
    }
}

pub(crate) struct RunOutput {
    code: Option<i32>,
    /// Stdout, and then stderr.
    pub(crate) text: String,
}

impl From<Output> for RunOutput {
    fn from(output: Output) -> Self {
        let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        Self { code: output.status.code(), text }
    }
}

impl RunOutput {
    #[track_caller]
    pub(crate) fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "{}", self.text);
        self
    }

    #[track_caller]
    pub(crate) fn says(self, text: &str) -> Self {
        assert!(self.text.contains(text), "{text:?} is missing from:\n{}", self.text);
        self
    }

    #[track_caller]
    pub(crate) fn never_says(self, text: &str) -> Self {
        assert!(!self.text.contains(text), "{text:?} is in:\n{}", self.text);
        self
    }
}

pub(crate) fn interrupt(child: &Child) {
    kill_process(Pid::from_child(child), Signal::INT).unwrap();
}

/// The contents of a page's fenced blocks in one language.
pub(crate) fn blocks(page: &str, language: &str) -> Vec<String> {
    let text = fs::read_to_string(format!("docs/{page}.md")).unwrap();
    let fenced = text.split("```").skip(1).step_by(2);
    fenced
        .filter_map(|block| block.strip_prefix(&format!("{language}\n")).map(Into::into))
        .collect()
}

/// Compares the generated end of a page with `text`. With `UPDATE_DOCS=1`, rewrites it.
pub(crate) fn assert_generated(page: &str, text: &str) {
    let written = fs::read_to_string(page).unwrap();
    let marker = written.find("<!-- The rest is generated").unwrap();
    let (introduction, rest) = written.split_at(marker + written[marker..].find('\n').unwrap() + 1);
    if std::env::var_os("UPDATE_DOCS").is_some() {
        fs::write(page, [introduction, text].concat()).unwrap();
    } else {
        assert!(rest == text, "{page} is out of date; run `UPDATE_DOCS=1 cargo test --test cli`");
    }
}
