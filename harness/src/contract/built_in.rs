//! The clauses and scenarios of the folder `scenarios/`, which is embedded in the binary.

use std::sync::LazyLock;

use include_dir::{Dir, File, include_dir};

use super::clause::Clause;
use super::file::{FILE_NAMES, declare};
use crate::scenario::yaml::Source;

static ROOT: Dir = include_dir!("$CARGO_MANIFEST_DIR/scenarios");

pub(crate) const AUDIT_FOLDER: &str = "audit";
pub(crate) const PROGRAM_FOLDER: &str = "programs";
pub(crate) const TOURS_FOLDER: &str = "tours";
/// The folders that hold no clause for clients. The scenarios in `fake` test the fake daemon.
const OTHER_FOLDERS: [&str; 4] = [AUDIT_FOLDER, PROGRAM_FOLDER, TOURS_FOLDER, "fake"];

/// The clauses for clients under their headings, in the order of the docs and the reports. Each has a folder of its name.
pub(crate) const CONTENTS: [(&str, &[&str]); 7] = [
    (
        "Requests",
        &[
            "status-fidelity",
            "error-body",
            "response-api",
            "request-fidelity",
            "auth",
            "lazy-init",
            "correlation",
            "fetch-timeout",
            "abort-prompt",
            "abort-ordinary",
            "permission-vote",
        ],
    ),
    (
        "Events",
        &[
            "monotonic-ids",
            "event-shape",
            "event-delivery",
            "backlog",
            "framing",
            "subscribe-errors",
            "abort-subscription",
            "connect-timeout",
            "replay",
        ],
    ),
    ("Lifecycle", &["closed-fan-out", "connected", "dispose", "fallback"]),
    (
        "Real networks and real data",
        &["data-fidelity", "liveness", "middleboxes", "resuming", "load"],
    ),
    ("Sessions", &["session-end", "other-clients"]),
    (
        "ACP",
        &[
            "restrictions",
            "acp-spec",
            "acp-transport",
            "acp-calls",
            "acp-updates",
            "acp-permissions",
        ],
    ),
    ("Optional features", &["negotiate", "auto-reconnect", "client-prompt", "epochs"]),
];

type Clauses = LazyLock<Vec<&'static Clause>>;

pub(crate) static CLIENT_CLAUSES: Clauses = LazyLock::new(|| {
    CONTENTS.iter().flat_map(|(_, ids)| *ids).flat_map(|id| clauses(id)).collect()
});
pub(crate) static AUDIT_CLAUSES: Clauses = LazyLock::new(|| clauses(AUDIT_FOLDER));
pub(crate) static PROGRAM_CLAUSES: Clauses = LazyLock::new(|| clauses(PROGRAM_FOLDER));
pub(crate) static TOUR_CLAUSES: Clauses = LazyLock::new(|| clauses(TOURS_FOLDER));

/// The scenarios in one folder, and in those below it.
pub(crate) fn scenarios(folder: &str) -> Vec<Source> {
    files(folder).into_iter().filter(|file| !is_clause_file(file)).map(source).collect()
}

pub(crate) fn client_scenarios() -> Vec<Source> {
    let folders = ROOT.dirs().filter_map(|folder| folder.path().to_str());
    folders.filter(|name| !OTHER_FOLDERS.contains(name)).flat_map(scenarios).collect()
}

fn clauses(folder: &str) -> Vec<&'static Clause> {
    let mut clauses = Vec::new();
    for file in files(folder).into_iter().filter(|file| is_clause_file(file)) {
        declare(&source(file), &[], &mut clauses).expect("the embedded clauses are valid");
    }
    clauses
}

fn files(folder: &str) -> Vec<&'static File<'static>> {
    let folder = ROOT.get_dir(folder).expect("the folder is embedded");
    let own = folder.files().filter(|file| file.path().extension().is_some_and(|it| it == "yaml"));
    own.chain(folder.dirs().filter_map(|inner| inner.path().to_str()).flat_map(files)).collect()
}

fn is_clause_file(file: &File) -> bool {
    FILE_NAMES.iter().any(|name| file.path().ends_with(name))
}

fn source(file: &File) -> Source {
    Source {
        path: format!("scenarios/{}", file.path().display()),
        text: String::from_utf8_lossy(file.contents()).into_owned(),
    }
}
