//! A real daemon, and the requests that the harness itself makes of it.

pub(super) mod address;
pub(super) mod busy;
pub(super) mod footprint;
pub(super) mod identity;
pub(super) mod memory;
pub(super) mod owned;
pub(super) mod plain_acp;
pub(super) mod prompt_guard;

use std::collections::{BTreeSet, HashMap};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock};
use std::time::Duration;

use daemon_bare_client::{Answer, Client, Request, TooLarge};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Deserialize;
use serde_json::Value;
use tokio::time::{sleep, timeout};
use tokio_util::sync::CancellationToken;

use self::address::Address;
use self::busy::Busy;
use self::identity::Identity;
use self::memory::{MemoryInUse, MemoryShare, over_limit};
use self::plain_acp::{ACP_PATH, PlainAcp};
use crate::error::{Error, root_cause};
use crate::failure::{Checked, Failure, FailureKind};
use crate::util::lock::lock;

/// Marks the harness's own requests, so that they aren't counted as the subject's.
pub(crate) const BYSTANDER_HEADER: &str = fake_daemon::BYSTANDER_HEADER;

/// The timeout of the harness's own requests. A busy daemon takes seconds to list or delete sessions.
pub(super) const TIMEOUT: Duration = Duration::from_secs(30);
/// The pauses before each further try, unless the daemon names a longer one.
pub(crate) const RETRY_PAUSES: [Duration; 3] =
    [Duration::from_secs(1), Duration::from_secs(2), Duration::from_secs(4)];
/// A daemon that asks for a longer pause is not tried again.
const MAX_RETRY_AFTER: Duration = Duration::from_secs(15);
/// Short, so that a daemon that hangs ends the run within a minute.
const HUNG_CLEAN_UP_TIME: Duration = Duration::from_secs(5);
const PAGE_SIZE: usize = 100;
/// The most pages to list. The newest sessions come first, and older ones can't be mistaken for the run's.
const MAX_PAGES: usize = 20;
/// Limits `/capabilities`, since every case gets a copy.
const MAX_CAPABILITIES_BYTES: usize = 128 << 10;

/// Where a real daemon is, and what may be done to it.
#[derive(Clone)]
pub(crate) struct RealDaemon {
    pub(crate) address: Address,
    pub(crate) allow_prompts: bool,
    /// Whether reports show all that the daemon says, and not only what the run made.
    pub(crate) show_values: bool,
    /// Results keep the messages that their steps got.
    pub(crate) keep_messages: bool,
    /// Set if only ACP's rules are checked, so that it need have nothing of qwen's.
    pub(crate) acp: Option<PlainAcp>,
}

/// The workspace that a real daemon serves, as the run found it.
pub(crate) struct Workspace {
    daemon: RealDaemon,
    http: Client,
    folder: String,
    pub(super) found: SessionMap,
    /// The body of `GET /capabilities`. Null for a plain ACP server.
    capabilities: Value,
    /// A plain ACP server's identity, which is known only once a case has called `initialize`.
    agent_identity: OnceLock<Identity>,
    memory: MemoryInUse,
    resources: Mutex<RunResources>,
    /// Why the run has ended early, and how long its cases may still clean up.
    halt: OnceLock<(String, Duration)>,
    halted: CancellationToken,
}

/// What the run has on the daemon, over all its cases.
#[derive(Default)]
pub(super) struct RunResources {
    /// Such as "the session 1234", until it is removed or a result has named it.
    pub(super) made: BTreeSet<String>,
    /// The cases that wait for a new session.
    pub(super) creating: BTreeSet<String>,
    /// Sessions that appeared during a call that told no id, and that no other case has claimed.
    pub(super) unclaimed: BTreeSet<String>,
}

/// Sessions, by id.
pub(super) type SessionMap = HashMap<String, ListedSession>;

#[derive(Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct ListedSession {
    session_id: String,
    #[serde(default)]
    pub(super) client_count: usize,
    /// Whether the session has a title. The text is private, and is not kept.
    #[serde(rename = "displayName")]
    pub(super) title: Option<serde::de::IgnoredAny>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Page {
    sessions: Vec<ListedSession>,
    next_cursor: Option<String>,
}

impl RealDaemon {
    pub(crate) fn new(url: &str, token: Option<&str>) -> Result<Self, Error> {
        let (allow_prompts, show_values, keep_messages, acp) = Default::default();
        let address = Address::parse(url, token)?;
        Ok(Self { address, allow_prompts, show_values, keep_messages, acp })
    }
}

impl std::fmt::Debug for RealDaemon {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("RealDaemon").field("url", &self.address.url).finish_non_exhaustive()
    }
}

impl Workspace {
    /// Refuses a daemon that can't be reached or won't take the token, which would otherwise block every case.
    pub(crate) async fn connect(daemon: RealDaemon) -> Result<Self, Error> {
        let Address { url, request_url, token } = daemon.address.clone();
        let http = Client::new(&request_url, token.as_deref())
            .map_err(|cause| Error::new(format!("can't make an HTTP client: {cause}")))?
            .with_acp_at(daemon.acp.as_ref().map_or(ACP_PATH, |acp| &acp.path));
        let (folder, found, capabilities, agent_identity) = Default::default();
        let (memory, resources, halt, halted) = Default::default();
        let mut workspace = Self {
            daemon,
            http,
            folder,
            found,
            capabilities,
            agent_identity,
            memory,
            resources,
            halt,
            halted,
        };
        let named = |failure: Failure| {
            Error::new(failure.to_string().replacen(
                "the daemon",
                &format!("the daemon at {url}"),
                1,
            ))
        };
        (workspace.folder, workspace.capabilities) = workspace.identify().await.map_err(named)?;
        for state in ["active", "archived"] {
            let found = workspace.list(state).await.map_err(named)?;
            workspace.found.extend(found);
        }
        Ok(workspace)
    }

    /// Asks for the daemon's folder and capabilities.
    async fn identify(&self) -> Checked<(String, Value)> {
        let qwens = self.get("/capabilities", MAX_CAPABILITIES_BYTES).await.and_then(|it| {
            let lack = || not_qwens("its answer to GET /capabilities names no `workspaceCwd`");
            Ok((it["workspaceCwd"].as_str().ok_or_else(lack)?.to_owned(), it))
        });
        let (Err(_), Some(acp), None) = (&qwens, &self.daemon.acp, self.halt_reason()) else {
            return qwens;
        };
        let probed = timeout(TIMEOUT, acp.probe(&self.client(&self.memory_share()))).await;
        let probed = probed.unwrap_or(Err("doesn't answer `initialize`".into()));
        Ok((probed.and_then(|()| acp.cwd()).map_err(unusable)?, Value::Null))
    }

    pub(crate) fn daemon(&self) -> &RealDaemon {
        &self.daemon
    }

    pub(crate) fn folder(&self) -> &str {
        &self.folder
    }

    pub(crate) fn note_agent(&self, agent_info: &Value) {
        self.agent_identity.get_or_init(|| self.identity_with(agent_info));
    }

    pub(crate) fn identity(&self) -> Identity {
        self.agent_identity.get().cloned().unwrap_or_else(|| self.identity_with(&Value::Null))
    }

    fn identity_with(&self, agent_info: &Value) -> Identity {
        Identity::new(&self.daemon.address.url, &self.capabilities, agent_info)
    }

    pub(crate) fn is_qwen(&self) -> bool {
        !self.capabilities.is_null()
    }

    /// How many more sessions it would take beside these, if it names a limit.
    pub(super) fn free_slots(&self, sessions: &SessionMap) -> Option<usize> {
        let limit = self.capabilities["limits"]["maxSessionsPerWorkspace"].as_u64()?;
        let open = sessions.values().filter(|it| it.client_count > 0).count();
        (limit > 0).then(|| usize::try_from(limit).unwrap_or(usize::MAX).saturating_sub(open))
    }

    /// How many cases fit into half of the free slots, so that the daemon's user keeps the others.
    pub(crate) fn room_for_cases(&self) -> usize {
        self.free_slots(&self.found).map_or(usize::MAX, |free| (free / 2).max(1))
    }

    pub(super) fn capabilities(&self) -> &Value {
        &self.capabilities
    }

    pub(super) fn memory_share(&self) -> Arc<MemoryShare> {
        MemoryShare::of(&self.memory)
    }

    /// A client whose answers count against this share of the run's memory.
    pub(super) fn client(&self, memory: &Arc<MemoryShare>) -> Client {
        let memory = memory.clone();
        self.http.clone().parsing(move |text| memory.parse(text))
    }

    pub(super) fn resources(&self) -> MutexGuard<'_, RunResources> {
        lock(&self.resources)
    }

    /// What the run may have left on the daemon, and no result has named.
    pub(crate) fn leftovers(&self) -> Vec<String> {
        let RunResources { made, creating, unclaimed } = std::mem::take(&mut *self.resources());
        let made = made.into_iter().map(|thing| format!("{thing} is left on the daemon"));
        let unclaimed = unclaimed.into_iter().map(|id| {
            format!("the session {id} may be the run's: it appeared during a call that told no id")
        });
        let asked = creating.len();
        let creating = (asked > 0).then(|| {
            format!("new sessions that were asked for may still appear, without a title: {asked}")
        });
        made.chain(unclaimed).chain(creating).collect()
    }

    /// Ends the run without a verdict. The first reason counts.
    pub(crate) fn halt(&self, why: &Failure) {
        self.halt.get_or_init(|| (why.to_string(), TIMEOUT));
        self.halted.cancel();
    }

    /// As [`Self::halt`], for a daemon that would leave the clean-up unanswered too.
    pub(super) fn halt_as_hung(&self, why: &str) -> Failure {
        let why = Failure::from(Busy::because(why));
        self.halt.get_or_init(|| (why.to_string(), HUNG_CLEAN_UP_TIME));
        self.halted.cancel();
        why
    }

    pub(crate) fn clean_up_time(&self) -> Duration {
        self.halt.get().map_or(TIMEOUT, |(_, time)| *time)
    }

    pub(crate) fn halt_reason(&self) -> Option<&str> {
        self.halt.get().map(|(why, _)| why.as_str())
    }

    pub(crate) async fn halted(&self) -> Failure {
        self.halted.cancelled().await;
        Failure::message(FailureKind::Unavailable, self.halt_reason().unwrap_or_default())
    }

    /// Whether it serves a request that has no token.
    pub(crate) async fn is_open(&self) -> Result<bool, Error> {
        let answer = self.call(Request::new("GET /capabilities").header("authorization", None));
        Ok(answer.await.map_err(|failure| Error::new(failure.to_string()))?.status == 200)
    }

    /// Checks that the daemon answers, and isn't busy.
    pub(crate) async fn check_alive(&self) -> Checked {
        let request = Request::new("GET /capabilities").header(BYSTANDER_HEADER, Some("1"));
        let answer = self.http.head(&self.within_timeout(self.http.send(request)).await?);
        Busy::of_answer(answer.status.into(), &answer.headers, None)
            .map_or(Ok(()), |it| Err(it.into()))
    }

    /// Makes a request of the harness's own, and again after a pause while the daemon is busy.
    pub(super) async fn call(&self, request: Request) -> Checked<Answer> {
        let (request, mut pauses) =
            (request.header(BYSTANDER_HEADER, Some("1")), RETRY_PAUSES.iter());
        loop {
            let memory = self.memory_share();
            let answer = self.within_timeout(self.client(&memory).call(request.clone())).await?;
            if memory.is_exceeded() || memory.has_abridged() {
                return Err(over_limit());
            }
            let busy = Busy::of_answer(answer.status.into(), &answer.headers, answer.json.as_ref());
            let Some(busy) = busy.filter(|busy| !busy.is_conflict).map(Failure::from) else {
                return Ok(answer);
            };
            match pauses.next().and_then(|least| retry_pause(&busy, *least)) {
                Some(pause) => sleep(pause).await,
                None => {
                    self.halt(&busy);
                    return Err(busy);
                }
            }
        }
    }

    async fn within_timeout<T>(
        &self,
        exchange: impl Future<Output = daemon_bare_client::Result<T>>,
    ) -> Checked<T> {
        let why = match timeout(TIMEOUT, exchange).await {
            Ok(Ok(answer)) => return Ok(answer),
            Ok(Err(cause)) if cause.is::<TooLarge>() => return Err(over_limit()),
            Ok(Err(cause)) => format!("can't be reached: {}", root_cause(&*cause)),
            Err(_) => {
                let why = format!("has not answered for {} s", TIMEOUT.as_secs());
                return Err(self.halt_as_hung(&why));
            }
        };
        Err(Busy::because(why).into())
    }

    async fn get(&self, target: &str, max_bytes: usize) -> Checked<Value> {
        let route = target.split('?').next().unwrap_or_default();
        let route = route.replace(&format!("/{}/", encoded(&self.folder)), "/:folder/");
        let Answer { status, json, text, .. } =
            self.call(Request::new(&format!("GET {target}"))).await?;
        match (status, json) {
            (200..300, _) if text.len() > max_bytes => Err(unusable(format!(
                "answered GET {route} with more than the limit of {} KiB",
                max_bytes >> 10
            ))),
            (200..300, Some(value)) => Ok(value),
            (200..300, None) => Err(not_qwens(&format!("its answer to GET {route} is no JSON"))),
            (401, _) => Err(unusable("refused the token (401)".into())),
            (404, _) => Err(not_qwens(&format!("it answered 404 to GET {route}"))),
            _ => Err(unusable(format!("answered {status} to GET {route}"))),
        }
    }

    /// The newest sessions come first, so this stops at a page that has only those that the run found.
    async fn list(&self, state: &str) -> Checked<SessionMap> {
        let (mut listing, mut cursor) = (SessionMap::new(), String::new());
        let route = format!("/workspace/{}/sessions?size={PAGE_SIZE}", encoded(&self.folder));
        for _ in (0..MAX_PAGES).filter(|_| self.is_qwen()) {
            let page = self.get(&format!("{route}&archiveState={state}{cursor}"), 1 << 20).await?;
            let page = Page::deserialize(page)
                .map_err(|_| not_qwens("its list of sessions is unreadable"))?;
            let is_known = |id| self.found.contains_key(id) || listing.contains_key(id);
            let has_new = page.sessions.iter().any(|listed| !is_known(&listed.session_id));
            listing.extend(page.sessions.into_iter().map(|it| (it.session_id.clone(), it)));
            let Some(next) = page.next_cursor.filter(|_| has_new) else { break };
            cursor = format!("&cursor={}", encoded(&next));
        }
        Ok(listing)
    }

    pub(super) async fn sessions(&self) -> Checked<SessionMap> {
        self.list("active").await
    }
}

/// How long to wait before another try, or `None` if the daemon asks for too long.
pub(crate) fn retry_pause(busy: &Failure, least: Duration) -> Option<Duration> {
    Some(busy.retry_after().unwrap_or(least).max(least)).filter(|pause| *pause <= MAX_RETRY_AFTER)
}

/// `complaint` completes "the daemon …".
fn unusable(complaint: String) -> Failure {
    Failure::harness(format_args!("the daemon {complaint}"))
}

fn not_qwens(why: &str) -> Failure {
    unusable(format!("isn't qwen's: {why}; for any other ACP server, use `audit --rules acp`"))
}

pub(super) fn encoded(text: &str) -> String {
    const KEPT: &percent_encoding::AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_');
    utf8_percent_encode(text, KEPT).to_string()
}
