//! Steps that ask the fake what it has seen.

use std::sync::Arc;

use daemon_transport::TransportType::{AcpHttp, AcpWs, Rest};
use fake_daemon::{Channel, FakeDaemon, Op, Operation, Target, Wire};
use schemars::JsonSchema;
use serde::de::{DeserializeOwned, Error as _};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::{Value, json};

use crate::driver::protocol::operation;
use crate::driver::subject::ACP_WIRES;
use crate::error::{misspelt, suggestion};
use crate::failure::{Actual, Checked, Failure, FailureKind, Hint, expect_match, pattern_in_words};
use crate::scenario::pattern;
use crate::stage::{BYSTANDER_HEADER, Bind, World};
use crate::step::{Role, StepScope, WorldStep};
use crate::util::json;

const LISTED_OPERATIONS: usize = 12;

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Open {
    channel: Channel,
    count: usize,
}

impl WorldStep for Open {
    fn check(&self, scope: &mut StepScope) -> Result<Role, String> {
        let wires: &[_] = match self.channel {
            // Zero can be asserted on any wire, since a faulty transport can open anything.
            _ if self.count == 0 => &[Rest, AcpHttp, AcpWs],
            Channel::SessionStream => &[Rest, AcpHttp],
            Channel::ConnectionStream => &[AcpHttp],
            Channel::Websocket => &[AcpWs],
            _ => &[Rest, AcpHttp, AcpWs],
        };
        scope.on_wires(&format!("`{}`", self.channel), wires)?;
        if matches!(self.channel, Channel::SessionStream | Channel::ConnectionStream) {
            scope.need_event_stream();
        }
        scope.script(Role::asserts())
    }

    async fn play(&self, world: &mut World) -> Checked {
        let fake = world.daemon.fake()?;
        if world.clock.watch(fake.changes(), || fake.open(self.channel).abs_diff(self.count)).await
        {
            return Ok(());
        }
        let seen = fake.open(self.channel);
        let expected = format!("{} open of `{}`", self.count, self.channel);
        Err(Failure::new(miscount(seen < self.count), expected, Actual::Count { seen, hint: None }))
    }
}

/// Waits for at least one operation that fits, unless a count says otherwise.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub(crate) struct Saw {
    #[serde(flatten)]
    like: OperationPattern,
    /// Exactly this many.
    times: Option<usize>,
    at_least: Option<usize>,
    at_most: Option<usize>,
    /// Binds variables from the last one, such as its `rpcId`.
    #[serde(default)]
    bind: Bind,
}

impl WorldStep for Saw {
    fn check(&self, scope: &mut StepScope) -> Result<Role, String> {
        if self.times.is_some() && (self.at_least.is_some() || self.at_most.is_some()) {
            return Err("`times` leaves no room for `atLeast` or `atMost`".into());
        }
        if self.most().is_some_and(|most| most < self.least()) {
            return Err("`atMost` is below `atLeast`".into());
        }
        [
            &self.like.params,
            &self.like.body,
            &self.like.query,
            &self.like.headers,
            &self.like.rpc_id,
        ]
        .into_iter()
        .flatten()
        .try_for_each(pattern::validate)?;
        self.like.refuse_mistakes(self.least(), scope)?;
        self.like.targets().iter().for_each(|target| scope.need_requests(target.op()));
        if self.bind.values().any(|place| ["rpcId", "/rpcId"].contains(&&**place)) {
            scope.on_wires("`rpcId`", &ACP_WIRES)?;
        }
        scope.bind_all(&self.bind)?;
        let bounds = self.most().is_some();
        scope.script(Role { asserts: bounds || self.least() > 0, bounds, ..Role::default() })
    }

    async fn play(&self, world: &mut World) -> Checked {
        let last = self.count(world.daemon.fake()?, world).await?;
        last.map_or(Ok(()), |last| world.bind(&self.bind, &last))
    }
}

#[derive(Debug, Deserialize, JsonSchema)]
#[schemars(inline)]
pub(crate) struct ElsewhereSaw(Saw);

impl WorldStep for ElsewhereSaw {
    fn check(&self, scope: &mut StepScope) -> Result<Role, String> {
        if !scope.mentions("$elsewhere") && !scope.mentions("${elsewhere}") {
            return Err("no earlier step uses `$elsewhere`".into());
        }
        self.0.check(scope)
    }

    async fn play(&self, world: &mut World) -> Checked {
        let last = self.0.count(world.daemon.elsewhere()?, world).await?;
        last.map_or(Ok(()), |last| world.bind(&self.0.bind, &last))
    }
}

impl Saw {
    fn least(&self) -> usize {
        self.times.or(self.at_least).unwrap_or(usize::from(self.at_most.is_none()))
    }

    fn most(&self) -> Option<usize> {
        self.times.or(self.at_most)
    }

    /// Waits for enough operations, and returns the last.
    async fn count(&self, fake: &FakeDaemon, world: &World) -> Checked<Option<Value>> {
        let (like, least, token) = (self.like.pattern(), self.least(), world.daemon.token());
        let named = || received(fake).filter(|it| self.like.names(it));
        // The journal is searched after each change, so only the fields in the pattern are copied.
        let is_asked = |field: &str| like.get(field).is_some();
        let fitting =
            || named().filter(|it| pattern::matches(&like, &describe_some(it, token, is_asked)));
        world.clock.watch(fake.changes(), || least.saturating_sub(fitting().count())).await;
        let mut found: Vec<_> = fitting().collect();
        let (seen, too_few) = (found.len(), found.len() < least);
        if !too_few && self.most().is_none_or(|most| seen <= most) {
            return Ok(found.pop().map(|it| describe(&it, token)));
        }
        if too_few && let Some(session) = &self.like.session {
            world.daemon.expect_known(session)?;
        }
        let bounds = match self.most() {
            None => format!("at least {least}"),
            Some(most) if most == least => format!("exactly {most}"),
            Some(most) => format!("{least} to {most}"),
        };
        let near_miss = named().next_back().filter(|_| too_few && !self.like.targets().is_empty());
        let near_miss = near_miss.map(|it| describe(&it, token));
        let hint = match near_miss.and_then(|it| expect_match(&name(&it), &like, &it).err()) {
            Some(mismatch) => Hint::NearMiss(mismatch),
            None => {
                let all: Vec<_> = received(fake).collect();
                let latest = all[all.len().saturating_sub(LISTED_OPERATIONS)..].iter();
                Hint::Latest(latest.map(|it| name(&describe(it, token))).collect())
            }
        };
        let wanted = pattern_in_words(&json!(self.like), 600);
        let expected = format!("the daemon to see {bounds} of {wanted}");
        Err(Failure::new(miscount(too_few), expected, Actual::Count { seen, hint: Some(hint) }))
    }
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct OperationPattern {
    #[serde(skip_serializing_if = "Option::is_none")]
    op: Option<Choice<Target>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    wire: Option<Choice<Wire>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    session: Option<String>,
    /// A pattern for the body as it was sent. Of a JSON-RPC message, its `params`, `result` or `error`.
    #[serde(skip_serializing_if = "Option::is_none")]
    body: Option<Value>,
    /// A pattern for the query as it was sent, whose values are text. A number matches its digits.
    #[serde(skip_serializing_if = "Option::is_none")]
    query: Option<Value>,
    /// A pattern for the JSON-RPC id.
    #[serde(skip_serializing_if = "Option::is_none")]
    rpc_id: Option<Value>,
    /// A pattern for the values that the real daemon reads on that wire, under REST's names.
    #[serde(skip_serializing_if = "Option::is_none")]
    params: Option<Value>,
    /// A pattern for the headers, in any letter case.
    #[serde(skip_serializing_if = "Option::is_none")]
    headers: Option<Value>,
    /// Whether the token was accepted.
    #[serde(skip_serializing_if = "Option::is_none")]
    authorized: Option<bool>,
    /// Whether it came with any token.
    #[serde(skip_serializing_if = "Option::is_none")]
    sent_credentials: Option<bool>,
    /// Whether the client closed the request before it was over.
    #[serde(skip_serializing_if = "Option::is_none")]
    abandoned: Option<bool>,
}

impl OperationPattern {
    fn names(&self, operation: &Operation) -> bool {
        match &self.op {
            Some(Choice::Pattern(NamePattern::Not(other))) => !other.matches(operation),
            Some(_) => self.targets().iter().any(|target| target.matches(operation)),
            None => true,
        }
    }

    /// The names of which one must fit, if there are such.
    fn targets(&self) -> &[Target] {
        match &self.op {
            Some(Choice::Name(target)) => std::slice::from_ref(target),
            Some(Choice::Pattern(NamePattern::OneOf(targets))) => targets,
            Some(Choice::Pattern(NamePattern::Not(_))) | None => &[],
        }
    }

    /// The params that a fitting operation can have.
    fn known_params(&self) -> Vec<String> {
        let ops: Option<Vec<_>> =
            self.targets().iter().map(|target| target.op()?.params()).collect();
        if let Some(ops) = ops.filter(|ops| !ops.is_empty()) {
            return ops.concat().into_iter().map(String::from).collect();
        }
        let table = Op::table();
        let fields = table.iter().filter_map(|op| op["fields"].as_array()).flatten();
        let of_unknown = ["route", "method", "response"];
        fields
            .filter_map(|field| field["name"].as_str())
            .chain(of_unknown)
            .map(String::from)
            .collect()
    }

    /// All fields but `op`, as a pattern.
    fn pattern(&self) -> Value {
        let mut like = json!(self);
        like.as_object_mut().map(|like| like.remove("op"));
        if let Some(it) = like.get_mut("headers") {
            *it = pattern::with_lower_case_keys(it);
        }
        if let Some(it) = like.get_mut("query") {
            *it = pattern::over_text(it);
        }
        like
    }

    /// A pattern that no operation can fit would pass any upper bound, and blame the subject for any lower one.
    fn refuse_mistakes(&self, least: usize, scope: &StepScope) -> Result<(), String> {
        if let Some(name) = self.session.as_ref().filter(|name| !name.contains('$')) {
            if scope.has_variable(name) {
                return Err(format!("no session is named `{name}`; did you mean `${name}`?"));
            }
            if !scope.mentions(name) {
                return Err(format!("no earlier step names a session `{name}`"));
            }
        }
        let no_op =
            matches!(&self.op, Some(Choice::Pattern(NamePattern::OneOf(it))) if it.is_empty());
        if no_op
            || matches!(&self.wire, Some(Choice::Pattern(NamePattern::OneOf(it))) if it.is_empty())
        {
            return Err("`$oneOf` can't take []".into());
        }
        // The fake takes any method, such as a team's own.
        let methods = self.targets().iter().filter(|it| it.op().is_none()).map(Target::to_string);
        for method in methods.filter(|name| !name.contains(' ') && !scope.mentions(name)) {
            if let Some(meant) = misspelt(&method, &operation::all()).filter(|it| it.contains('/'))
            {
                return Err(format!("there is no method `{method}`; did you mean `{meant}`?"));
            }
        }
        self.refuse_what_the_wire_lacks(least, scope)?;
        let Some(params) = &self.params else { return Ok(()) };
        let known = self.known_params();
        let known = Vec::from_iter(known.iter().map(String::as_str));
        match pattern::unknown_key(params, &known) {
            Some(name) => Err(format!(
                "the daemon reads no parameter `{name}` there{}",
                suggestion(name, known)
            )),
            None => Ok(()),
        }
    }

    /// A transport for ACP may make some calls over REST, so no wire lacks what REST has.
    fn refuse_what_the_wire_lacks(&self, least: usize, scope: &StepScope) -> Result<(), String> {
        match self.wire {
            Some(Choice::Name(Wire::Rest)) if self.rpc_id.is_some() => {
                return Err("`rest` has no `rpcId`".into());
            }
            Some(Choice::Name(Wire::AcpHttp | Wire::AcpWs))
                if self.query.is_some() && self.op_is_a_message() =>
            {
                return Err("a JSON-RPC message has no `query`; use `params`".into());
            }
            _ if self.rpc_id.is_some() => scope.on_wires("`rpcId`", &ACP_WIRES)?,
            _ => {}
        }
        // A faulty transport can send anything, so only a lower bound can be impossible on a wire.
        let ([target], 1..) = (self.targets(), least) else { return Ok(()) };
        let wires: &[_] = match target.op() {
            Some(Op::Upgrade) => &[AcpWs],
            Some(Op::ConnectionStream | Op::Disconnect) => &[AcpHttp],
            Some(Op::Initialize | Op::Authenticate) => &ACP_WIRES,
            None if !target.to_string().contains(' ') => &ACP_WIRES,
            _ => return Ok(()),
        };
        scope.on_wires(&format!("`{target}`"), wires)
    }

    fn op_is_a_message(&self) -> bool {
        let has_method =
            |op| Op::table().iter().any(|row| row["op"] == json!(op) && row["method"].is_string());
        matches!(self.targets(), [target] if target.op().is_some_and(has_method))
    }
}

/// A name, or the patterns over names that make sense: `{$not: name}` and `{$oneOf: [names]}`.
#[derive(Debug, Serialize, JsonSchema)]
#[serde(untagged)]
enum Choice<T> {
    Name(T),
    Pattern(NamePattern<T>),
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
enum NamePattern<T> {
    #[serde(rename = "$not")]
    Not(T),
    #[serde(rename = "$oneOf")]
    OneOf(Vec<T>),
}

// By hand, because an untagged enum's error wouldn't say which names there are.
impl<'de, T: DeserializeOwned> Deserialize<'de> for Choice<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match Value::deserialize(deserializer)? {
            map @ Value::Object(_) => serde_json::from_value(map).map(Self::Pattern),
            name => serde_json::from_value(name).map(Self::Name),
        }
        .map_err(D::Error::custom)
    }
}

fn miscount(too_few: bool) -> FailureKind {
    if too_few { FailureKind::TooFew } else { FailureKind::TooMany }
}

/// The subject's operations.
pub(crate) fn received(fake: &FakeDaemon) -> impl DoubleEndedIterator<Item = Arc<Operation>> {
    fake.shared_operations().into_iter().filter(|it| !it.headers.contains_key(BYSTANDER_HEADER))
}

/// An operation as patterns see it.
fn describe(operation: &Operation, token: Option<&str>) -> Value {
    describe_some(operation, token, |_| true)
}

fn describe_some(it: &Operation, token: Option<&str>, is_wanted: impl Fn(&str) -> bool) -> Value {
    let headers = || {
        let mut headers = json!(it.headers);
        for (name, value) in &it.credentials {
            headers[name] = value.replace("<token>", token.unwrap_or_default()).into();
        }
        headers
    };
    let fields: [(&str, &dyn Fn() -> Value); _] = [
        ("op", &|| json!(it.op)),
        ("wire", &|| json!(it.wire)),
        ("route", &|| json!(it.route)),
        ("method", &|| json!(it.method)),
        ("session", &|| json!(it.session)),
        ("params", &|| it.params.clone()),
        ("query", &|| it.query.clone()),
        ("body", &|| it.body.clone()),
        ("headers", &headers),
        ("rpcId", &|| json!(it.rpc_id)),
        ("authorized", &|| it.authorized.into()),
        ("sentCredentials", &|| (!it.credentials.is_empty()).into()),
        ("abandoned", &|| it.abandoned.into()),
    ];
    let wanted = fields.into_iter().filter(|(name, _)| is_wanted(name));
    wanted.map(|(name, value)| (name, value())).collect()
}

/// A described operation's `op`, or the method or route of one that the fake doesn't know.
fn name(operation: &Value) -> String {
    let as_sent = ["method", "route"].into_iter().find_map(|key| operation[key].as_str());
    as_sent
        .filter(|_| operation["op"] == "unknown")
        .map_or_else(|| json::name_of(&operation["op"]), Into::into)
}
