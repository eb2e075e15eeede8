//! The command line. Each command has a file of its own.

mod audit;
mod diff;
mod diff_daemon;
mod explore;
mod files;
mod list;
mod origin;
mod play;
mod routes;
mod run;
mod schema;
mod serve;
mod signals;
mod subject;

use std::process::ExitCode;

use clap::{CommandFactory, Parser};

use self::signals::interrupted;
use crate::driver::subject::Subject;
use crate::error::Error;
use crate::report::show;
use crate::safety::text;
use crate::util::runtime;

/// Checks a client transport for the qwen-code daemon against the DaemonTransport contract.
#[derive(Parser)]
#[command(name = "daemon-conformance", version)]
#[command(
    after_help = "Exit status: 0 the run passes; 1 it fails; 2 bad usage, a bad file, a driver or a daemon that won't answer, or no case run."
)]
enum Command {
    /// Run scenarios on a subject
    Run(Box<run::Arguments>),
    /// Judge a daemon by its own protocol
    Audit(Box<audit::Arguments>),
    /// Play the scenarios again under delays, and write each failure as a scenario
    Explore(explore::Arguments),
    /// Compare the shapes of events across transports, or a real daemon's with those on record
    Diff(diff::Arguments),
    /// Show each clause with its rules and their cases
    List(list::Arguments),
    /// Be the reference client, speaking the driver protocol on stdin and stdout
    Driver {
        /// Be its typed ACP client alone, without its transports
        #[arg(long)]
        typed: bool,
    },
    /// Run the fake daemon alone, and print its URL
    Serve(serve::Arguments),
    /// Print the JSON Schema of scenarios, for an editor
    Schema(schema::Arguments),
    /// Print a shell's completion script
    Completions { shell: clap_complete::Shell },
}

/// Runs the command that this process's arguments name.
pub fn main() -> ExitCode {
    let conforms = match Command::try_parse() {
        Ok(command) => execute(command),
        Err(misuse) if misuse.use_stderr() => {
            text::show_err(&text::printable(&misuse.to_string()));
            return ExitCode::from(2);
        }
        Err(help) => {
            show(&help.render().ansi().to_string());
            Ok(true)
        }
    };
    let conforms = conforms.and_then(|conforms| text::check_stdout().map(|()| conforms));
    conforms.map_or_else(|error| error.report(), |conforms| ExitCode::from(u8::from(!conforms)))
}

fn execute(command: Command) -> Result<bool, Error> {
    let conforms = runtime::handle().and_then(|runtime| {
        runtime.block_on(async {
            match command {
                Command::Run(arguments) => run::run(*arguments).await,
                Command::Audit(arguments) => audit::audit(*arguments).await,
                Command::Explore(arguments) => explore::explore(arguments).await,
                Command::Diff(arguments) => diff::diff(arguments).await,
                Command::List(arguments) => list::list(&arguments),
                Command::Serve(arguments) => serve::serve(arguments).await,
                Command::Schema(arguments) => schema::schema(&arguments),
                Command::Completions { shell } => {
                    let mut script = Vec::new();
                    clap_complete::generate(
                        shell,
                        &mut Command::command(),
                        env!("CARGO_PKG_NAME"),
                        &mut script,
                    );
                    show(&String::from_utf8_lossy(&script));
                    Ok(true)
                }
                Command::Driver { typed } => {
                    let subject =
                        if typed { Subject::typed_reference() } else { Subject::reference() };
                    let served = crate::driver::serve_stdio(subject).await;
                    served
                        .map(|()| true)
                        .map_err(|cause| Error::new(format!("stdin or stdout failed: {cause}")))
                }
            }
        })
    });
    runtime::shut_down();
    conforms
}
