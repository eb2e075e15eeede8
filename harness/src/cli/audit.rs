//! `daemon-conformance audit`, which is `run` with the daemon as its subject.

use std::path::PathBuf;

use super::run::CaseOptions;
use super::subject::PaceOptions;
use crate::error::Error;
use crate::run::{ACP_PATH, PlainAcp, RealDaemon, Setup};
use crate::suite::Suite;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The daemon to judge
    #[arg(long, value_name = "URL")]
    daemon: String,
    /// Its token
    #[arg(long, env = "DAEMON_TOKEN", hide_env_values = true)]
    token: Option<String>,
    /// Also run the scenarios that send prompts to its model
    #[arg(long)]
    allow_prompts: bool,
    /// Which rules to check
    #[arg(long, value_name = "WHICH", default_value = "all", ignore_case = true)]
    rules: Rules,
    /// With --rules acp, the server's endpoint
    #[arg(long, value_name = "PATH", default_value = ACP_PATH, requires = "rules")]
    acp_path: String,
    /// With --rules acp, the folder for the sessions of a server that names none [default: the current one]
    #[arg(long, value_name = "PATH", requires = "rules")]
    cwd: Option<PathBuf>,
    /// With --rules acp, the mode in which the agent asks before it writes [default: `default`, or else a new session's]
    #[arg(long, value_name = "ID", requires = "rules")]
    mode: Option<String>,
    #[command(flatten)]
    pace: PaceOptions,
    #[command(flatten)]
    cases: CaseOptions,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Rules {
    /// Those for qwen too
    All,
    /// Only those that hold for any ACP server
    Acp,
}

pub(super) async fn audit(arguments: Arguments) -> Result<bool, Error> {
    let acp = PlainAcp::new(&arguments.acp_path, arguments.cwd, arguments.mode)?;
    let acp = (arguments.rules == Rules::Acp).then_some(acp);
    let daemon = RealDaemon::new(&arguments.daemon, arguments.token.as_deref())?;
    let mut suite = arguments.pace.suite(Setup::audit()).allow_prompts(arguments.allow_prompts);
    suite.selection.only_acp_rules = acp.is_some();
    let suite = Suite { real: Some(Ok(RealDaemon { acp, ..daemon })), ..suite };
    arguments.cases.run(suite, Vec::new(), "").await
}
