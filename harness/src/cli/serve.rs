//! `daemon-conformance serve`.

use std::path::PathBuf;
use std::sync::Arc;

use fake_daemon::FakeDaemon;
use futures::FutureExt;

use super::{interrupted, origin, show};
use crate::error::Error;
use crate::safety::text::{check_stdout, show_err};
use crate::serve::{Player, Script, log};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The port on 127.0.0.1 [default: a free one]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Refuse requests that lack this bearer token
    #[arg(long)]
    token: Option<String>,
    /// A YAML file that says how prompts are answered, and which faults occur
    #[arg(long, value_name = "FILE")]
    script: Option<PathBuf>,
    /// Let web pages from this origin call, such as http://localhost:5173. May be repeated
    #[arg(long, value_name = "ORIGIN", value_parser = origin::of_url)]
    allow_origin: Vec<String>,
    /// Don't log the wire on stderr
    #[arg(long, short)]
    quiet: bool,
}

pub(super) async fn serve(arguments: Arguments) -> Result<bool, Error> {
    // Register the token first: an error about the script quotes its line, which may hold it.
    arguments.token.as_deref().map(crate::safety::secret::register_token).transpose()?;
    let script = Script::load(arguments.script.as_deref())?;
    let mut config = script.daemon.clone();
    config.port = arguments.port.unwrap_or(0);
    config.token = arguments.token.filter(|token| !token.is_empty());
    origin::check_wildcard_has_token(&arguments.allow_origin, config.token.is_some())?;
    config.allowed_origins = Some(arguments.allow_origin);
    config.use_real_limits();
    let token = config.token.clone();
    let daemon = FakeDaemon::start(config).await.map_err(|cause| Error::new(cause.to_string()))?;
    let (turns, daemon) = (daemon.turns(), Arc::new(daemon));
    let player = Player::new(script, daemon.clone(), token);
    let answering = async {
        show(&format!("{}\n", daemon.url()));
        check_stdout()?;
        player.answer(turns).await;
        Ok(())
    };
    // Signals are handled, and the script's first rules set, before the URL tells anyone that the daemon is up.
    let stopping = interrupted().map(|()| player.stop());
    let opening = futures::future::join(stopping, player.open()).map(Ok::<_, Error>);
    tokio::select! {
        biased;
        played = futures::future::try_join(opening, answering) => played.map(drop)?,
        () = log(&daemon), if !arguments.quiet => {}
    }
    let failed = player.failed_checks();
    for complaint in &failed {
        show_err(&format!("failed: {complaint}\n"));
    }
    Ok(failed.is_empty())
}
