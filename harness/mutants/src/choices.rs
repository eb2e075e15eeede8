//! The behaviours that the contract allows, other than those of the plain transport.

macro_rules! choices {
    ($($(#[$doc:meta])* $name:ident,)*) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        pub(crate) enum Choice { $($(#[$doc])* $name,)* }

        impl Choice {
            pub(crate) const ALL: &[Self] = &[$(Self::$name,)*];
        }
    };
}

choices! {
    /// WebSocket events get ids, counted for each subscription.
    NumbersEvents,
    /// A vote is the response to the daemon's request.
    VotesByResponse,
    /// An aborted subscription ends with the abort error.
    AbortEndsWithError,
    /// A lost SSE stream is opened again from its cursor.
    ResumesStreams,
    /// The loss of any `acp-http` stream ends the whole connection.
    StreamLossIsFatal,
    /// Calls, answers, cancels and streams are held up for a seeded time.
    Slow,
    /// `session/cancel` has an id.
    CancelsByRequest,
    /// A new session's events are asked for at once.
    AttachesEagerly,
    /// A subscription connects before it is first read.
    SubscribesEagerly,
    /// A REST stream is read into a queue in the background.
    ReadsAhead,
    /// A REST prompt's 202 is followed up, and the caller gets 200.
    AwaitsTurns,
    /// `supportsReplay` is false on every wire. This breaks a SHOULD.
    NoReplay,
    /// An unparseable frame ends the stream.
    GarbageIsFatal,
    /// A consumer that is 64 events behind gets an error.
    SmallQueueFails,
    /// A consumer that is 64 events behind gets `client_evicted`.
    SmallQueueEvicts,
    /// A timeout is reported as an abort.
    TimeoutIsAbort,
    /// `dispose` does nothing on REST.
    RestIgnoresDispose,
    /// `dispose` ends subscriptions cleanly, and sends no `DELETE /acp`.
    DisposesQuietly,
    /// A call after the connection has died makes a new one.
    Redials,
    /// JSON-RPC ids are strings.
    StringIds,
    /// Any refusal of an upgrade, `initialize` or stream is the call's response, not only a gateway's.
    RefusalsAreResponses,
    /// Redirects are followed, without the token.
    FollowsRedirects,
    /// A call for another origin is an error.
    RefusesOtherOrigins,
    /// An ACP transport is `connected` until it is known not to be.
    ConnectedUntilDead,
    /// The connection's stream is opened in the background.
    OpensReplyStreamLate,
    /// A call returns with its reply, without waiting for the POST's 202.
    IgnoresAck,
    /// Negotiation probes both ACP wires at once.
    ProbesAtOnce,
    /// The wrapper rebuilds when it is next used.
    RebuildsLazily,
    /// The wrapper sends a failed GET again.
    RetriesReads,
    /// The wrapper subscribes again from its cursor.
    Resubscribes,
    /// The client opens the session's stream before it prompts.
    SubscribesBeforePrompting,
    /// The client's prompt keeps trying for 20 s while the daemon can't be reached.
    WaitsForTheDaemon,
    /// Requests offer gzip, and responses are decoded.
    AcceptsGzip,
    /// A call with a field that ACP ignores goes over REST, and is not refused.
    CarriesOverRest,
}

impl Choice {
    /// The choices that apply to the typed client too.
    pub(crate) const TYPED: &[Self] = &[
        Self::ResumesStreams,
        Self::StreamLossIsFatal,
        Self::Slow,
        Self::GarbageIsFatal,
        Self::StringIds,
        Self::FollowsRedirects,
        Self::OpensReplyStreamLate,
        Self::IgnoresAck,
        Self::AcceptsGzip,
    ];
}
