//! A chat with the daemon, with streamed answers and permission prompts.
//!
//! ```sh
//! DAEMON_URL=http://127.0.0.1:4170 DAEMON_TOKEN=... cargo run --example chat -- acp-ws
//! ```
//!
//! The argument is `rest`, `acp-http` or `acp-ws`; without one, the transport is negotiated.

use std::collections::HashSet;
use std::error::Error;
use std::io::Write;
use std::pin::pin;
use std::process::ExitCode;
use std::sync::Arc;

use daemon_transport::{
    AutoReconnectTransport, DaemonClient, Endpoint, Entry, FetchOptions, NewSession,
    PermissionRequest, PromptRequest, Session, Transcript, Turn, Vote, negotiate,
};
use tokio::io::{AsyncBufRead, AsyncBufReadExt, BufReader, Lines};

type ChatResult<T = ()> = Result<T, Box<dyn Error>>;

#[tokio::main]
async fn main() -> ExitCode {
    let input = BufReader::new(tokio::io::stdin());
    match async { chat(connect().await?, input, &mut std::io::stdout()).await }.await {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("chat: {error}");
            ExitCode::FAILURE
        }
    }
}

async fn connect() -> ChatResult<DaemonClient> {
    let url = std::env::var("DAEMON_URL").map_err(|_| "set DAEMON_URL to the daemon's URL")?;
    let mut endpoint = Endpoint::new(&url)?;
    if let Ok(token) = std::env::var("DAEMON_TOKEN") {
        endpoint = endpoint.with_token(token);
    }
    let transport = match std::env::args().nth(1) {
        Some(name) => Arc::new(AutoReconnectTransport::new(endpoint.clone(), name.parse()?)),
        None => negotiate(endpoint.clone(), None).await?,
    };
    Ok(DaemonClient::with_transport(endpoint, transport))
}

/// Sends each line of `input` as a prompt, until it ends.
pub(crate) async fn chat(
    client: DaemonClient,
    input: impl AsyncBufRead + Unpin,
    out: &mut impl Write,
) -> ChatResult {
    let session = Session::create(client, NewSession::default()).await?;
    let wire = session.client().transport().transport_type();
    writeln!(out, "Connected over {wire}. Ctrl-D leaves.")?;
    let mut lines = input.lines();
    while let Some(line) = read_line("> ", &mut lines, out).await? {
        if !line.trim().is_empty() {
            run_turn(&session, line, &mut lines, out).await?;
        }
    }
    Ok(session.close().await?)
}

async fn run_turn(
    session: &Session,
    line: String,
    lines: &mut Lines<impl AsyncBufRead + Unpin>,
    out: &mut impl Write,
) -> ChatResult {
    let mut view = session.view();
    let mut printed = view.read(PrintedPosition::end_of);
    let mut asked = HashSet::new();
    let mut turn = pin!(session.prompt(PromptRequest::text(line), FetchOptions::default()));
    loop {
        let end = tokio::select! {
            end = &mut turn => Some(end),
            true = view.changed() => None,
        };
        let (new_text, permissions) =
            view.read(|it| (printed.advance(it), it.permissions().to_vec()));
        write!(out, "{}", printable(&new_text))?;
        out.flush()?;
        if let Some(end) = end {
            let note = match end {
                Ok(Turn::Finished(result)) => result.stop_reason,
                Ok(Turn::Lost(why)) => format!("the turn was lost: {why}"),
                Err(error) => error.to_string(),
            };
            return Ok(writeln!(out, "\n[{}]", printable(&note))?);
        }
        for request in permissions.iter().filter(|it| asked.insert(it.request_id.clone())) {
            let vote = ask(request, lines, out).await?;
            if !session.vote(&request.request_id, vote).await? {
                writeln!(out, "[that was already settled]")?;
            }
        }
    }
}

async fn ask(
    request: &PermissionRequest,
    lines: &mut Lines<impl AsyncBufRead + Unpin>,
    out: &mut impl Write,
) -> ChatResult<Vote> {
    let title = request.tool_call["title"].as_str().unwrap_or("a tool call");
    writeln!(out, "\nAllow this? {}", printable(title))?;
    for (number, option) in (1..).zip(&request.options) {
        writeln!(out, "  {number}. {}", printable(&option.name))?;
    }
    let answer = read_line("Number, or anything else to refuse: ", lines, out).await?;
    let number = answer.and_then(|answer| answer.trim().parse::<usize>().ok());
    let option = number.and_then(|number| request.options.get(number.checked_sub(1)?));
    Ok(option.map_or(Vote::Cancelled, |option| Vote::select(&option.option_id)))
}

async fn read_line(
    prompt: &str,
    lines: &mut Lines<impl AsyncBufRead + Unpin>,
    out: &mut impl Write,
) -> ChatResult<Option<String>> {
    write!(out, "{prompt}")?;
    out.flush()?;
    Ok(lines.next_line().await?)
}

/// Keeps the model's text from driving the terminal.
fn printable(text: &str) -> String {
    text.replace(|it: char| it.is_control() && !matches!(it, '\n' | '\t'), "\u{fffd}")
}

/// How much of a transcript is on the screen.
struct PrintedPosition {
    resyncs: u64,
    entries: usize,
    /// Of the last of those entries, which may still grow.
    bytes: usize,
}

impl PrintedPosition {
    fn end_of(transcript: &Transcript) -> Self {
        let entries = transcript.entries();
        let bytes = entries.last().map_or(0, |last| agent_text(last).len());
        Self { resyncs: transcript.resyncs(), entries: entries.len(), bytes }
    }

    /// What to print to catch up.
    fn advance(&mut self, transcript: &Transcript) -> String {
        let before = std::mem::replace(self, Self::end_of(transcript));
        if before.resyncs != self.resyncs {
            return String::new();
        }
        let (old, new) = transcript.entries().split_at(before.entries);
        let mut new_text =
            old.last().map_or("", |last| &agent_text(last)[before.bytes..]).to_owned();
        for entry in new {
            match entry {
                Entry::Tool(call) => new_text += &format!("\n[{}]\n", call.title),
                other => new_text += agent_text(other),
            }
        }
        new_text
    }
}

fn agent_text(entry: &Entry) -> &str {
    match entry {
        Entry::Agent(text) => text,
        _ => "",
    }
}
