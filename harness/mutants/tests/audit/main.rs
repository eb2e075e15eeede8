//! Shows that `audit` can tell a broken daemon from a sound one. `docs/contributing/mutants.md` says how.

mod breakages;
mod harmless;
#[path = "../mutants/in_use.rs"]
mod in_use;
mod mendings;
mod relay;
mod renamings;
mod skips;

use daemon_conformance::{CaseResult, Outcome};
use fake_daemon::{Config, FakeDaemon};

const TOKEN: &str = "audit-test-token";
const SCENARIOS: &str = "../../scenarios/audit";

/// Starts the fake daemon with the configuration that `serve` gives it.
async fn fake() -> FakeDaemon {
    let mut config = Config::default();
    (config.token, config.allowed_origins) = (Some(TOKEN.into()), Some(Vec::new()));
    config.use_real_limits();
    FakeDaemon::start(config).await.unwrap()
}

/// Whether `ONLY` selects this clause or rule.
fn is_chosen(name: &str) -> bool {
    let chosen = |only: String| {
        only.split(',').any(|it| {
            it == name || it.starts_with(&format!("{name}.")) || name.starts_with(&format!("{it}."))
        })
    };
    std::env::var("ONLY").map_or(true, chosen)
}

fn read<T: serde::de::DeserializeOwned>(path: &str) -> T {
    let text = std::fs::read_to_string(path).unwrap_or_else(|cause| panic!("{path}: {cause}"));
    serde_saphyr::from_str(&text).unwrap_or_else(|cause| panic!("{path}: {cause}"))
}

fn is_broken(result: &CaseResult) -> bool {
    matches!(result.outcome(), Outcome::Fail | Outcome::Warn)
}
