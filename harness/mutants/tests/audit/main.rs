//! Shows that `audit` can tell a broken daemon from a sound one. `docs/audit-scenarios.md` says how.

mod breakages;
mod harmless;
#[path = "../mutants/in_use.rs"]
mod in_use;
mod relay;
mod renamings;
mod skips;

use fake_daemon::{Config, FakeDaemon};

const TOKEN: &str = "audit-test-token";

/// Starts the fake daemon with the configuration that `serve` gives it.
async fn fake() -> FakeDaemon {
    let mut config = Config::default();
    (config.token, config.allowed_origins) = (Some(TOKEN.into()), Some(Vec::new()));
    config.use_real_limits();
    FakeDaemon::start(config).await.unwrap()
}
