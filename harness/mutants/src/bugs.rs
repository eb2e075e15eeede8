//! Every bug: its name, the wires that it is on, and what goes wrong, under the clause that it breaks.
//!
//! `for Typed` marks a bug that only the typed client can have. `with` names the choices that a bug needs, `also` the
//! other clauses that it really breaks, and `may` those that it breaks in some runs only.

use daemon_transport::TransportType::{self, AcpHttp, AcpWs, Rest};

use crate::choices::Choice;

const ALL: &[TransportType] = &[Rest, AcpHttp, AcpWs];
const ACP: &[TransportType] = &[AcpHttp, AcpWs];
const SSE: &[TransportType] = &[Rest, AcpHttp];
const REST_WS: &[TransportType] = &[Rest, AcpWs];
const REST: &[TransportType] = &[Rest];
const HTTP: &[TransportType] = &[AcpHttp];
const WS: &[TransportType] = &[AcpWs];

/// The API through which the suite uses a mutant or a variant.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Api {
    /// Three transports, with all features.
    Fetch,
    /// A typed client, on both ACP wires.
    Typed,
}

/// A client with one bug.
#[derive(Debug, Clone, Copy)]
pub struct Mutant {
    pub(crate) bug: Bug,
    pub(crate) choices: &'static [Choice],
    /// The edition of the contract whose cases catch it.
    pub edition: u8,
    /// The API through which it is tested.
    pub api: Api,
    /// What goes wrong.
    pub description: &'static str,
    /// The transports that have the bug. The subject's others are sound.
    pub transports: &'static [TransportType],
    /// The clauses to blame. The first is the one that the bug is about.
    pub clauses: &'static [&'static str],
    /// Clauses that it breaks in some runs only.
    pub racy_clauses: &'static [&'static str],
}

macro_rules! bugs {
    ($(edition $edition:literal: $($clause:literal {
        $($name:ident $wires:ident $what:literal $(for $api:ident)? $(with $($choice:ident)+)? $(, also $($also:literal)+)? $(, may $($may:literal)+)?;)*
    })*)*) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        pub(crate) enum Bug { $($($($name,)*)*)* }

        pub(crate) const MUTANTS: &[Mutant] = &[$($($(Mutant {
            bug: Bug::$name,
            edition: $edition,
            api: [$(Api::$api,)? Api::Fetch][0],
            description: $what,
            transports: $wires,
            choices: &[$($(Choice::$choice),+)?],
            clauses: &[$clause $($(, $also)+)?],
            racy_clauses: &[$($($may),+)?],
        },)*)*)*];
    };
}

bugs! {
    edition 1:
    "status-fidelity" {
        CreatedIs200 ACP "A created agent gives 200";
        NoContentIs200 ACP "A delete, close or cancel gives 200";
        NoContentHasBody ACP "A 204 carries the JSON-RPC result";
        EveryPostIs201 ACP "Posts that create nothing give 201";
        PatchIs204 ACP "A rename gives 204";
        ListIs206 WS "A list gives 206";
        FinishedPromptIs202 ACP "A finished prompt gives 202";
        AcceptedIs200 REST "A 202 is passed on as 200";
        IgnoresCarriedStatus ACP "`httpStatus` is ignored", also "permission-vote";
        CodeOutranksStatus ACP "-32603 is 500, whatever `httpStatus` says";
        ErrorKindOutranksStatus ACP "`errorKind` wins over `httpStatus`";
        PromptErrorsAre500 ACP "Any error for a prompt is 500";
        BareErrorsAre500 ACP "An error without a status is 500";
        BareErrorsAre400 ACP "An error without a status is 400";
        UnknownMethodIs400 ACP "-32601 gives 400";
        IgnoresErrorKind ACP "`errorKind` restores no status";
        RefusedPostIs500 HTTP "A refused POST gives 500";
        ConflictIs400 REST "409 and 429 become 400";
    }
    "error-body" {
        NestsError ACP "`error` holds the JSON-RPC error object";
        DropsErrorFields ACP "Only the message is kept";
        FieldsStayUnderData ACP "The fields stand under `data`";
        KeepsOnlyCode ALL "Of the fields, only `code` is kept";
        MessageNeedsData ACP "The message is lost if `data` is text";
        WrapsNonJson REST "A body that isn't JSON is wrapped in JSON";
        RefusedPostLosesBody HTTP "A refused POST's body is dropped";
    }
    "response-api" {
        NoContentType ALL "No response has a content type";
        ErrorsAreUnlabelled ACP "Error bodies have no content type";
        DropsDaemonHeaders REST "Only the content type is kept";
        BodyIsLatin1 ALL "Successful bodies are decoded as Latin-1";
        DropsNulls ACP "Nulls are removed from lists";
        NormalizesLineEnds ACP "CRLF in a body's strings becomes LF";
        RepeatedReadIsEmpty ALL "A GET that repeats the last call gets its used-up body", also "request-fidelity";
        EmptyBodySticks ALL "The answer to a GET after a 204 is empty too";
    }
    "request-fidelity" {
        DropsQuery ALL "The query is dropped", also "status-fidelity";
        QueryValuesStayText ACP "Numbers and flags in a query are sent as text";
        DropsZero ACP "A query value of 0 is dropped";
        PathStaysEscaped ACP "Path values aren't decoded";
        PathDecodedTwice ACP "Path values are decoded twice";
        PlusStaysPlus ACP "`+` in a query isn't a space";
        QueryDecodedBeforeSplit ACP "The query is decoded, then split";
        TakesLastSegment ACP "A path's value is taken from its end";
        FlatMetadata ACP "A rename's body isn't nested";
        BodyOutranksPath ACP "The body's `sessionId` wins over the path's";
        DropsImages ACP "Only a prompt's text blocks are sent";
        DropsOptionalFields ACP "Only required body values are sent";
        DropsQuestion ACP "`btw` is sent without its body";
        CloseIsLocal ACP "Closing a session answers 204 and sends nothing", also "closed-fan-out" "status-fidelity";
        CancelIsSentBothWays ACP "A cancel is sent as a notification and as a request";
        ResumeIsLoad ACP "`resume` is sent as `session/load`";
        SessionCallsGoOverRest ACP "Unusual session routes go over REST", also "replay";
        SubscribesOverRest WS "A subscription also opens a REST stream", also "fallback" "dispose";
        DropsCallerHeaders REST "The caller's headers are dropped";
        JoinsEqualCalls ALL "A GET joins an equal one that is pending", also "auto-reconnect";
        CachesLists ALL "The list of agents is cached";
        NoPlainRoutes ACP "Routes without an ACP method give 404";
        DropsPathPrefix ALL "The transport's own URLs lose the prefix";
        DoublesSlash ALL "The slash after a path prefix is doubled in the transport's own URLs";
    }
    "auth" {
        NoTokenOnStream SSE "Event streams have no token";
        NoTokenWithCursor SSE "`Last-Event-ID` replaces the token";
        NoTokenOnUpgrade WS "The upgrade has no token";
        NoTokenOnReplyStream HTTP "The connection's stream has no token";
        NoTokenOnDisconnect HTTP "`DELETE /acp` has no token";
        NoTokenOnPlainRoutes ACP "Routes without an ACP method lose the token";
        NoTokenOnVoteResponse HTTP "A vote sent as a response has no token" with VotesByResponse;
        NoTokenOnProbe WS "One of negotiation's requests has no token";
        TokenToAnyOrigin ALL "The token is added to calls for other origins";
        TokenFollowsRedirects ALL "The token goes along to a redirect's origin";
        RefusedTokenHangs ACP "A 401 leaves the caller waiting";
        UnauthorizedIs500 REST "A 401 becomes 500";
    }
    "lazy-init" {
        ConnectsEagerly ALL "The constructor reaches for the daemon";
        InitializesPerRacer ACP "Calls that race each initialize", also "auto-reconnect";
        SubscriptionInitializesItself ACP "A subscription doesn't join an initialize in progress";
        InitializesAfterError ACP "An error reply makes the next call initialize";
        InitializesPerSession ACP "Each new session initializes again";
        RemembersFailedInit ACP "A failed attempt is final";
    }
    "correlation" {
        RepliesInOrder WS "A result goes to the oldest call with that method";
        ErrorGoesToOldest ACP "An error goes to the oldest call";
        StrayReplyGoesToOldest ACP "A reply with an unknown id goes to the oldest call", also "abort-ordinary" "abort-prompt" "fetch-timeout";
        RequestTakenForReply ACP "Any message with a pending id is its reply";
        NullResultIsNoReply ACP "A reply whose result is null is ignored";
        IdsReadAsHex ACP "Ids are written in decimal and read in hexadecimal" with StringIds, may "event-delivery" "permission-vote";
        RegistersAfterAck HTTP "A reply that overtakes its 202 is lost";
        RepliesBoundToStream HTTP "A reply counts only on its usual stream";
        NoStreamForReplies HTTP "Only a subscriber opens a session's stream", also "abort-prompt" "client-prompt" "closed-fan-out" "request-fidelity" "status-fidelity";
        ReaderWaitsForConsumer ACP "The reader waits when a consumer is 1000 events behind";
        ReaderWaitsForEachEvent WS "The reader waits for a busy consumer at once", also "event-delivery", may "replay" "closed-fan-out";
        CancelWaitsItsTurn SSE "A cancel waits for the prompt's HTTP answer", also "client-prompt";
        OnePromptSlot ACP "A prompt's reply goes to the oldest prompt";
        SubscriberDropsPrompts ACP "A new subscriber resets the session's pending replies";
    }
    "fetch-timeout" {
        IgnoresTimeout ALL "`timeout` is ignored";
        ZeroTimesOutAtOnce ALL "A timeout of 0 fires at once";
        TimeoutIsOtherError ACP "A timeout gives a plain error";
        TimeoutInMicroseconds ACP "The timeout is read in the wrong unit";
        PromptsHaveNoTimeout ACP "Prompts are exempt from `timeout`";
        TimeoutKillsConnection ACP "A timeout closes the connection";
        TimerOutlivesCall ACP "A finished call's timer closes the connection";
        TimerStartsWhenConnected ACP "The timer starts after initialize";
    }
    "abort-prompt" {
        SendsNoCancel ACP "An aborted prompt isn't cancelled", also "client-prompt";
        CancelsTwice ACP "An aborted prompt is cancelled twice";
        CancelsOnlyOnce ACP "A session is only ever cancelled once";
        CancelsNewestSession ACP "The cancel names the session last prompted";
        CancelsEverySession ACP "Every running prompt is cancelled";
        CancelsAfterTheTurn ACP "The abort listener outlives the prompt";
        CancelNeedsAck HTTP "A prompt is cancelled only after its 202";
        AbortedPromptResolves ACP "An aborted prompt gives 200, cancelled", also "client-prompt" "abort-ordinary";
        AbortEndsSubscriptions ACP "Aborting a prompt ends the session's subscriptions", also "client-prompt";
        StaysBusyAfterAbort ACP "The session refuses prompts after an aborted one";
        KeepsRequestOpen REST "An aborted prompt's request stays open";
    }
    "abort-ordinary" {
        IgnoresAbort ALL "Only prompts can be aborted";
        AbortIsOtherError ALL "An aborted call gives a plain error";
        SendsWhenAborted ALL "A call aborted beforehand is sent, and then rejected";
        MissesEarlierAbort ALL "A call aborted beforehand runs as usual";
        AbortSendsCancel ACP "Any aborted call cancels a session";
        AbortClosesConnection ACP "Aborting a call closes the connection";
        LateAbortClosesConnection ACP "The abort listener outlives the call, and closes the connection";
        AbortStopsConnecting ACP "Aborting the first call fails those that wait with it";
        ReusesAbortedId ACP "The next call takes the aborted one's id";
    }
    "permission-vote" {
        RpcIdAsRequestId ACP "`requestId` is the JSON-RPC id" with VotesByResponse, also "event-shape";
        RefusesPermissionRequests ACP "The daemon's request is answered with an error";
        VoteIsNotSent ACP "A vote gives 200 and goes nowhere";
        VoteIs204 ACP "A vote gives 204";
        VoteLosesOption ACP "Every selection is the first option";
        VotesBothWays ACP "A vote is sent in both forms";
        VotesOnNewest ACP "A vote answers the newest request" with VotesByResponse;
        KeepsOneRequest ACP "A session's second request replaces its first" with VotesByResponse;
        LeavingForgetsRequests ACP "Open requests go with the subscription" with VotesByResponse;
        LateVoteIs200 ACP "Settled requests are never forgotten" with VotesByResponse;
        VoteNeedsSession ACP "The route without a session gives 404";
    }
    "monotonic-ids" {
        DropsIds SSE "Events have no ids";
        CountsIdsItself SSE "Ids are counted from 1";
        InheritsId SSE "A frame without an id gets the one before";
        MissingIdIsZero ALL "A frame without an id gets 0";
        CounterRestartsEachTurn WS "The count starts again after a turn" with NumbersEvents;
        WorkspaceCountedApart WS "Workspace events have a count of their own" with NumbersEvents;
        PermissionRequestLosesId SSE "A permission request has no id";
        ReplayCompleteHasId SSE "`replay_complete` takes the last id";
        IdsSharedBySessions SSE "Ids are raised above those of other sessions";
        IdsAre32Bit SSE "Ids wrap at 32 bits";
    }
    "event-shape" {
        TypeIsUpdateKind ACP "An update's type is its `sessionUpdate`";
        UnwrapsUpdate ACP "An update's data is its `update`";
        DataIsParams ACP "A notification's data is all of its params";
        WrongVersion ALL "`v` is 2";
        StripsSessionId ACP "`sessionId` is removed from data";
        StripsMeta ACP "An update loses its `_meta`";
        DropsFalsyValues ACP "Null, false and 0 are removed from data";
        InnerTypeWins ACP "A `type` in the data replaces the event's";
        StreamErrorLosesFields ACP "`stream_error` is read as if it had `data`";
        PermissionKeepsMeta ACP "A permission request keeps its `_meta`";
    }
    "event-delivery" {
        DropsUnknownTypes ALL "Events of unknown types are dropped";
        DropsWorkspaceEvents ALL "Workspace events are dropped";
        EndsAfterTurn ALL "The stream ends with a turn", also "replay";
        EndsAfterTurnError ALL "The stream ends with a failed turn";
        DropsEqualEvents ALL "An event equal to the last is dropped";
        SkipsWhereBufferWraps ALL "Of eight updates in a row, the last is lost", also "backlog";
        RoutesByPayload HTTP "An event that names no session reaches every subscriber";
        RepeatsNotifications ACP "`model_switched` is delivered twice";
        UpdatesOvertake ACP "An update overtakes a notification";
        OneSubscriberPerSession ACP "A new subscriber replaces the last";
        BroadcastsUpdates ACP "Updates reach every session's subscribers";
        BroadcastsNotifications ACP "Notifications reach every session's subscribers";
        BroadcastsPermissionRequests ACP "Permission requests reach every session's subscribers";
        BroadcastsOrphans ACP "Events of a session without subscribers reach everyone";
        PermissionRequestLags ACP "A permission request is overtaken by the next event";
        WorkspaceEventsToFirst WS "An event without a session reaches one subscriber";
        NeverAttaches WS "A subscriber gets nothing until a call names the session";
    }
    "backlog" {
        DropsWhenFull ACP "Events are dropped past 256";
        DropsPastMaxQueued ACP "Events are dropped past `maxQueued`";
        DropsPastByteBudget ACP "Large events are dropped for a busy consumer";
        EndsCleanlyWhenFull ACP "A full queue ends the stream as if all were well";
        IgnoresMaxQueued REST "`maxQueued` isn't passed on";
        CursorDisplacesMaxQueued REST "`maxQueued` is lost beside a cursor";
        SwallowsEviction SSE "`client_evicted` is dropped";
    }
    "framing" {
        DecodesEachChunk SSE "Each chunk is decoded as UTF-8 by itself";
        ForgetsPartialLine SSE "Short chunks that end no line are dropped", may "backlog";
        OnlyLf SSE "CR isn't a line end";
        NoBareCr SSE "A bare CR isn't a line end";
        SplitCrlfIsTwoEnds SSE "A CRLF split between chunks ends two lines";
        LastDataLineWins SSE "Only the last `data` line is kept";
        CommentResetsFrame SSE "A comment discards the frame so far";
        CommentIsEvent SSE "A heartbeat comment yields an event";
        NeedsSpace SSE "`data:` must be followed by a space";
        KeepsBom SSE "A BOM is part of the first line";
        EmptyDataIsFatal SSE "A frame with empty data ends the stream";
        UnknownFieldIsFatal SSE "An unknown field ends the stream";
        FlushesAtEnd SSE "An unfinished frame is dispatched at the end";
        CursorMovesOnIdLine REST "The cursor moves before the frame is whole" with ResumesStreams;
        SalvagesHalfFrame REST "Half a frame yields an event with its text";
        CapsFramesAt512K ALL "Frames over 512 KiB are refused";
        CapsFramesAt4M ALL "Frames over 4 MiB are refused";
        NoFrameCap ALL "An endless frame is buffered for ever";
        GarbageIsEvent ALL "An unparseable frame yields an event";
        GarbageEndsCleanly REST "An unparseable frame ends the stream as if all were well";
        FragmentIsFatal WS "A fragmented message closes the connection";
        PingIsFatal WS "A ping closes the connection";
        MessagesAreLines WS "A message is split at line ends";
    }
    "subscribe-errors" {
        RefusalEndsCleanly SSE "A refused subscription ends as if all were well", also "auth";
        RefusalLosesStatus SSE "A refusal has no status";
        IgnoresContentType SSE "Any success is read as a stream";
        IgnoresStreamStatus SSE "Anything labelled as a stream is read as one";
        LeaksRefusedBody SSE "An answer that isn't a stream is left open";
        RefusedUpgradeEndsCleanly WS "An unavailable upgrade ends the subscription cleanly";
        UnreachableEndsCleanly ALL "A failure to connect ends the subscription cleanly", also "closed-fan-out";
    }
    "abort-subscription" {
        SubscriptionIgnoresAbort ALL "A subscription's signal is ignored";
        AbortIsClosedError ALL "An aborted subscription fails as closed";
        AbortNeedsPendingRead ALL "An abort between two reads is missed";
        AbortNeedsOpenStream ALL "An abort while connecting is missed";
        LeavingClosesConnection ACP "Ending a subscription closes the connection";
        LeavingEndsSiblings ACP "Ending a subscription ends the session's others";
        LeavingClosesSessionStream HTTP "The last subscriber closes the session's stream";
        LeavingCancelsTurn ACP "Ending a subscription cancels the turn";
        SubscribesOnlyOnce ACP "A session that was left can't be subscribed to again";
        LeaksStreamSocket REST "An ended subscription keeps its socket";
    }
    "connect-timeout" {
        IgnoresConnectTimeout ALL "`connectTimeoutMs` is ignored";
        ConnectTimerEndsOpenStream ALL "The timer runs on after connecting";
        ConnectTimerAwaitsEvent ALL "The timer stops only at the first event";
        ConnectTimerSkipsHandshake ACP "The timer starts after initialize";
        ConnectTimeoutIsCapped SSE "Connecting gets 50 ms at most";
        ConnectTimeoutEndsCleanly ALL "The timeout ends the subscription as if all were well";
    }
    "replay" {
        IgnoresCursor SSE "`lastEventId` is ignored", also "client-prompt";
        ZeroIsNoCursor SSE "A cursor of 0 is dropped";
        CursorSkipsOne SSE "The cursor is one too high";
        CursorRepeatsOne SSE "The cursor is one too low";
        SwallowsReplayComplete ALL "`replay_complete` is dropped";
        SwallowsResync SSE "`state_resync_required` is dropped";
        FiltersByCursor ALL "Events at or below the cursor are dropped, come what may" with NumbersEvents;
        OpenStreamIgnoresCursor HTTP "A cursor counts only if the stream isn't open yet";
        ReplaysToEveryone HTTP "A second cursor's replay reaches the first subscriber";
        ClaimsReplay WS "`supportsReplay` is true on WebSocket";
        DeniesItsReplay SSE "`supportsReplay` is false, yet the cursor is honoured";
    }
    "closed-fan-out" {
        CallsOutliveConnection ACP "Pending calls hang when the connection dies";
        OnlyFirstCallFails ACP "One pending call fails when the connection dies", also "auto-reconnect";
        SubscriptionsOutliveConnection WS "Subscriptions hang when the connection dies", also "auto-reconnect" "framing";
        OneSubscriberIsTold WS "One subscriber of each session learns that the connection died";
        DeathEndsCleanly ACP "Subscriptions end cleanly when the connection dies", also "auto-reconnect" "framing";
        DeathIsOtherError ACP "A dead connection gives a plain error";
        NormalCloseIsIgnored WS "Close code 1000 goes unnoticed", also "connected";
        LaterCallsHang ACP "Calls on a dead connection wait for ever";
        LaterCancelSucceeds ACP "A notification on a dead connection gives 204";
        InitWaitersHang ACP "Calls that joined a failed initialize hang";
        ForgottenIsPlain404 HTTP "A forgotten connection's id is used on";
        LostReplyStreamIsIgnored HTTP "The end of the connection's stream goes unnoticed";
        LostSessionStreamStrandsCalls HTTP "A prompt outlives its session's stream";
        RefusedReplyStreamIsIgnored HTTP "A refused connection stream goes unnoticed", also "auth";
        RefusedSessionStreamIsIgnored HTTP "A prompt is sent although its reply has no stream";
        ResumesWithoutCursor SSE "A lost stream is opened again from the present" with ResumesStreams, also "auto-reconnect";
        ForgetsCursorOnRetry SSE "The second attempt to resume has no cursor" with ResumesStreams, also "auto-reconnect";
        EndedStreamHangs SSE "A subscription outlives its stream's orderly end";
        CutAnswerIsSuccess REST "An answer that is cut gives an empty 200";
        CutStreamEndsCleanly REST "A cut stream ends as if all were well", also "auto-reconnect";
        CutStreamIsOtherError REST "A cut stream gives a plain error";
    }
    "connected" {
        NeverConnected ALL "`connected` is always false";
        ConnectedAfterDeath ACP "`connected` stays true when the connection dies";
        ConnectedAfterDispose ACP "`connected` stays true after dispose";
        OnlyCallsNoticeDeath ACP "`connected` turns false only when a call fails";
        RestDisconnectsOnFailure REST "A failed call makes `connected` false";
        RestStartsDisconnected REST "`connected` is false until the first call";
        WrongType HTTP "`type` says rest", also "negotiate" "client-prompt";
    }
    "dispose" {
        DisposeStrandsCalls ACP "Pending calls hang after dispose", also "auto-reconnect";
        DisposeAbortsCalls ACP "Pending calls fail as aborted";
        DisposeStrandsSubscriptions ACP "Subscriptions hang after dispose";
        DisposeLeaksSockets ACP "Sockets stay open after dispose";
        DisposeMissesConnecting ACP "A connection in the making survives dispose";
        EarlyDisposeIsLost ACP "Dispose before first use does nothing";
        RevivesAfterDispose ACP "A call after dispose connects again", also "auto-reconnect";
    }
    "fallback" {
        RefusedFallsBackToRest ACP "A wire that gives 404 is replaced by REST";
        MissingRouteFallsBackToAcp REST "A route that gives a bare 404 is tried over ACP";
        DroppedFallsBackToRest ACP "Calls on a dead connection go over REST", may "dispose";
        ResendsAfterDrop SSE "A POST whose connection drops is sent again", also "auto-reconnect";
        RetriesUnavailable ALL "A POST that gives 503 is sent again";
        RetriesUnavailableReads ALL "A GET that gives 503 is sent again";
        LoadLosesHistory REST "The answer to `load` keeps only the session's id";
    }
    "negotiate" {
        TakesFirstListed ALL "The daemon's order decides";
        TakesLastListed ALL "The daemon's order decides, backwards";
        PrefersHttp ALL "`acp-http` ranks above `acp-ws`";
        IgnoresAdvert ALL "Wires that aren't advertised are tried";
        MatchesByPrefix ALL "`acp-ws-next` counts as `acp-ws`";
        TrustsAdvert ALL "An advertised wire isn't probed";
        ProbeWaitsForEver ALL "A probe has no timeout";
        SkipsToRest ALL "After one failed probe, REST is taken";
        NeedsTransportsField ALL "A missing or empty list is an error";
        NeedsCapabilities ALL "A failed `/capabilities` is an error";
        OnlyProposalSpellings ALL "`rest` and `acp-http` aren't known";
        OnlyPublishedSpellings ALL "`rest+sse` and `acp-http+sse` aren't known";
    }
    "auto-reconnect" {
        NeverRebuilds ALL "The wrapper keeps the dead transport";
        RebuildsPerCaller ALL "Each failed caller rebuilds";
        RebuildsOnlyOnce ALL "The second drop is final";
        RebuildsAfterDispose ALL "The closed error of dispose rebuilds";
        RebuildsOnAnyError ALL "An abort rebuilds";
        KeepsLateRebuild ALL "A rebuild in progress survives dispose";
        StraightToRest ALL "The preferred wire isn't tried again";
        NoRestFallback ALL "REST isn't tried";
        StaleType ALL "`type` stays that of the first transport";
        StaleReplay ALL "`supportsReplay` stays that of the first transport";
        ResendsPrompts ALL "A prompt that failed as closed is sent again";
        LoadsSessions ALL "The wrapper loads sessions itself";
        ResubscribesWithoutCursor ALL "The wrapper subscribes again from the present";
        HidesLostSession ALL "A subscriber isn't told that its stream is gone";
    }
    "client-prompt" {
        ReturnsThe202 ALL "The 202's body is the result";
        TakesAnyTurnsEnd ALL "Any turn's end will do";
        WaitsWithoutCursor ALL "Events before the 202 are missed";
        FailureIsEndTurn ALL "A failed turn is a success";
        AlwaysEndTurn ALL "The stop reason is always `end_turn`";
        LostStreamIsEndTurn ALL "A lost stream is a finished turn";
        AbortLeavesTurn ALL "An abort after the 202 cancels nothing";
        EarlyAbortLeavesTurn ALL "An abort before the answer cancels nothing";
        AbortCancelsRunningTurn ALL "Aborting a queued prompt cancels the running one";
    }

    edition 2:
    "request-fidelity" {
        GuessesQueryTypes ACP "A query value that looks like JSON is sent as JSON";
        PlusInPathIsSpace ACP "`+` in a path is read as a space";
    }
    "fetch-timeout" {
        TimeoutIsCapped ALL "The library's 100 s outrank the caller's timeout";
        TimeoutIs32Bit ALL "A timeout past 31 bits fires at once";
        TimeoutIsPerRead REST "Each piece of a body starts the timer again";
    }
    "framing" {
        CountsWholeStream REST "The limit on a frame counts the whole stream";
    }
    "subscribe-errors" {
        WaitsForRefusalBody SSE "A refusal's body is read to its end";
    }
    "connect-timeout" {
        ConnectingGets30s SSE "The library's 30 s bound every stream's opening";
    }
    "fallback" {
        RetriesGatewayErrors SSE "A POST that gives 429, 502 or 504 is sent again";
    }
    "data-fidelity" {
        ParagraphSignIsLineEnd ALL "U+2029 becomes a line feed";
        DropsNuls ALL "NUL is removed from text";
        EventsLoseCrs ALL "CR is removed from an event's text";
        BlankTextIsEmpty ALL "Text that is all spaces is trimmed away";
        StripsEveryBom ALL "U+FEFF is removed wherever it stands";
        ComposesAccents ALL "Text is normalized";
        UnescapesTwice ALL "Text that looks like an escape is decoded";
        StripsDoneSign ALL "`[DONE]` is removed from text";
        RewritesDates ALL "Text that looks like a date is written anew";
        DropsProtoKey ALL "The key `__proto__` is lost";
        DropsEmptyKey ALL "An empty key is lost";
        KeysHaveOneCase ALL "Keys that differ in case are one";
        StripsEnvelopeKeys ALL "`jsonrpc` is removed at any depth";
        DropsNullItems ALL "Nulls are removed from an event's lists";
        IntegersAre32Bit ALL "Integers are cut to 32 bits", also "event-shape";
        IntegersAre64Bit ALL "Whole numbers are cut to 64 bits";
        FloatsAre32Bit ALL "Fractions lose half their digits", also "event-shape";
        NestsTo64 ALL "A frame nested past 64 is skipped";
        NestsTo512 ALL "A frame nested past 512 is skipped";
        ParsesStrictly ALL "A frame with half a surrogate pair, or nested past 128, is skipped";
        MendsSurrogates ALL "Half a surrogate pair becomes U+FFFD";
        CapsRepliesAt512K ALL "A body is cut at 512 KiB";
        CapsRequestsAt512K ALL "A request over 512 KiB is refused";
    }
    "liveness" {
        ReadTimerOf10s ALL "A read that takes 10 s ends the stream";
        StreamLastsTwoMinutes ALL "The library's limit on a request ends the stream";
        OnlyEventsAreLife ALL "Heartbeats don't hold off the silence timer";
        OnlyFramesAreLife SSE "Only a whole frame holds off the silence timer";
        BusyConsumerIsSilence ALL "The silence timer runs while nobody reads";
        NoSilenceTimer ALL "A dead path goes unnoticed";
        SilenceTimerOf90s ALL "A dead path is noticed after 90 s";
        ReusesClosedSocket SSE "A request goes on a socket that the daemon has closed";
        HangsUpWhenIdle ACP "A connection without a call for 100 s is closed";
        CallsGet5s ALL "A call without a timeout gets the library's 5 s";
        CallsGetTwoMinutes ALL "A call without a timeout gets two minutes";
    }
    "middleboxes" {
        IgnoresEncoding SSE "Compressed bytes are read as text";
        OffersGzipItCannotRead SSE "gzip is offered, and then refused";
        InflatesAtEnd SSE "A compressed stream is decoded when it ends" with AcceptsGzip;
        RefusesIdentityEncoding SSE "Any `Content-Encoding` is taken for compression";
        GatewayRefusalIsError ACP "A gateway's refusal of the connection is thrown";
        DropsRefusalHeaders ACP "A refusal loses its headers";
        GatewayErrorClosesConnection HTTP "A 502 or 504 for one POST ends the connection", also "status-fidelity";
        SignInPageIsResponse ACP "A web page in place of the connection is the call's 200";
        AnySuccessIsAccepted HTTP "A web page in place of a 202 leaves the caller waiting";
        EndDropsQueue SSE "A stream's end overtakes the events that are queued" with ReadsAhead, also "session-end";
        NeedsBareContentType SSE "A stream's content type may have no charset";
        NeedsLength REST "A body that ends with its socket is refused";
        CapsHeadAt8K REST "Headers over 8 KiB are refused";
        DecodesEachReplyChunk REST "Each chunk of a reply is decoded as UTF-8 by itself";
        TakesInterimAsFinal REST "A 103 is the response";
        NeedsReasonPhrase REST "A status line must end in words";
        HeadersHaveOneCase REST "`Chunked` isn't `chunked`";
        ChunkSizeStandsAlone REST "A chunk's extension is an error";
        KeepsHalfAReply REST "A reply that is cut short is returned";
        RedirectMakesGet REST "A redirected POST is followed as a GET";
    }
    "resuming" {
        ResumesFromThePresent SSE "Without a cursor, a stream is resumed all the same" with ResumesStreams;
        NoticeClearsCursor SSE "An event without an id clears the cursor, and the stream is resumed without" with ResumesStreams;
        CursorMovesOnce SSE "Every resume starts from the first cursor" with ResumesStreams, also "replay";
        ResumesWithoutEpoch REST "A resume doesn't name its cursor's epoch" with ResumesStreams;
        ResumesInATightLoop SSE "A lost stream is asked for without pause or end" with ResumesStreams;
        IgnoresRetryAfter SSE "A 429 or 503 is followed by the next attempt at once" with ResumesStreams;
        RetriesRefusalForEver SSE "A 401 or 404 is tried again without end" with ResumesStreams, also "session-end";
        RecycleEndsTurn HTTP "The orderly end of a session's stream fails its prompt";
        RecycleEndsConnection HTTP "The orderly end of the connection's stream ends the connection";
        BreakerStaysOpen REST "After ten failures no request is sent again", also "load";
    }
    "load" {
        PoolOfSix SSE "Streams and calls share six sockets";
        PoolOf20 SSE "Streams and calls share 20 sockets";
        PoolOf100 REST "Streams and calls share 100 sockets";
        CallsShareSixSlots ALL "Six calls run at a time";
        CallsShare100Slots ALL "100 calls run at a time";
        AbandonedCallKeepsSlot ALL "A call that is aborted or times out keeps its place in the pool";
        FailedCallKeepsSlot SSE "A call that fails keeps its place in the pool";
        LongBodyKeepsSlot REST "A call with a long body keeps its place in the pool";
        RefusedStreamKeepsSlot SSE "A refused subscription keeps its place in the pool";
        RefusedSessionClosesConnection ACP "A refused session closes the connection";
        RefusedStreamDisposes REST "A 429 for one stream ends all";
        SendsOversized WS "A message over 10 MiB is sent, and costs the socket";
    }
    "session-end" {
        OutlivesItsSession WS "A subscription goes on after its session's end";
        SwallowsSessionEnd REST_WS "`session_closed` and `session_died` are dropped";
        SessionEndEndsAll WS "One session's end ends every subscription";
        EndsAfterWarning ALL "`slow_client_warning` ends the stream", also "event-delivery";
        EndsOnAWord ALL "An event with `session_died` in its text ends the stream";
        PromptOutlivesAgent WS "The error that ends a turn is dropped", also "client-prompt" "status-fidelity";
        RemembersEndedSession REST_WS "A session that once ended can't be subscribed to";
    }
    "other-clients" {
        LeavingDeclinesRequests ACP "Ending a subscription cancels the permission requests that it showed", also "permission-vote";
        DisposeCancelsTurns ACP "Dispose cancels the turn of each session that is followed";
        RefusedCloseEndsSubscriptions ACP "A close ends subscriptions, whatever its answer";
        CancelledTurnIsError ALL "A turn that was cancelled gives 499", also "client-prompt" "status-fidelity";
    }
    "restrictions" {
        DropsSessionMode ACP "A new session loses its `approvalMode`";
        DropsModeOnLoad ACP "A loaded session loses its `approvalMode`";
        DropsAgentLimits ACP "An agent is created without its limits";
        DropsWriteGuards ACP "A write loses its `mode` and `expectedHash`";
        DropsWriteEncoding ACP "A write loses its `bom` and `lineEnding`";
        DropsAgentScope ACP "An agent is read from any scope";
        DropsBranchPoint ACP "A branch loses its `atRecordId`";
    }
    "acp-spec" {
        SendsMcpVersion ACP "`protocolVersion` is a date", also "acp-calls";
        AcceptsAnyVersion ACP "The daemon's version isn't read";
        LoadsUnoffered ACP "`loadSession` isn't read";
        OmitsRequiredParams ACP "An empty `mcpServers` is left out", also "acp-calls";
        LeavesRequestsOpen ACP "A cancel leaves permission requests unanswered";
        CancelsEveryRequest ACP "A cancel answers every session's permission requests";
        IgnoresUnknownRequests ACP "A request with an unknown method gets no answer";
        AnswersNotifications ACP "A notification with an unknown method gets an error";
    }
    "negotiate" {
        ProbeOnlyUpgrades ALL "The probe's WebSocket initializes when it is first used", may "auto-reconnect";
    }
    "auto-reconnect" {
        OutageIsFinal ALL "A rebuild that fails is the last";
        RebuildsInATightLoop ALL "The preferred wire is tried without pause or end";
    }
    "client-prompt" {
        TurnGetsTwoMinutes ALL "A turn gets two minutes";
        NeverResumesTurn ALL "The loss of its stream fails the prompt";
        ResumesTurnThreeTimes ALL "Events don't reset the count of attempts";
        TurnEndsInOutage ALL "A gateway's refusal fails the prompt";
        HammersForTurn ALL "A refused stream is asked for ten times a second";
        WaitsForLostTurn ALL "A 404 for the stream is tried again without end";
        ResumesTurnWithoutEpoch ALL "A turn's stream is resumed without its epoch";
    }
    "epochs" {
        TellsNoEpoch SSE "Events don't name their epoch", may "client-prompt";
        SendsNoEpoch SSE "A cursor is sent without its epoch", also "client-prompt";
    }
    "closed-fan-out" {
        LostInitializeHangs ACP "`initialize` waits for ever if its connection is lost" for Typed, also "dispose";
        DeathLosesLastReply ACP "A prompt's reply that comes just before the connection's end is never handed on" for Typed;
    }
    "middleboxes" {
        GatewayPageHangsInitialize ACP "`initialize` waits for ever after a gateway's page" for Typed;
    }
    "acp-transport" {
        InitializeNamesAConnection HTTP "`initialize` has an empty `Acp-Connection-Id`";
        PostsNameNoSession HTTP "No POST has `Acp-Session-Id`";
        AnswersNameNoSession HTTP "The answer to a permission request has no `Acp-Session-Id`" for Typed;
        KeepsNoCookies HTTP "Cookies aren't returned";
        ReadsBinaryFrames WS "A binary frame is read as text";
        PromptsBeforeItsStream HTTP "A prompt doesn't wait for its session's stream" for Typed;
        ClosedSessionEndsConnection HTTP "The end of one session's stream ends the connection" for Typed;
    }
    "acp-calls" {
        MetaIsAList ACP "An empty `_meta` is sent as `[]`";
        DropsOptionalParams ACP "`_meta`, `cursor` and `clientInfo` aren't sent" for Typed, also "data-fidelity";
        DropsMcpServers ACP "`mcpServers` is always empty" for Typed;
        SendsOnlyText ACP "Of a prompt's blocks, only the plain text is sent" for Typed;
        RareMethodsAreStubs ACP "Methods that a chat doesn't need return `{}`, and send nothing" for Typed;
        JoinsEqualRequests ACP "A call joins an equal one that is pending" for Typed, also "closed-fan-out";
        DropsOptionalResults ACP "`authMethods` and `nextCursor` are lost" for Typed, also "correlation" "data-fidelity";
        EveryTurnEndsWell ACP "The stop reason is always `end_turn`" for Typed, also "correlation";
        RespellsStopReason ACP "`end_turn` becomes `end-turn`" for Typed, also "correlation";
        ErrorsAreInternal ACP "Every JSON-RPC error becomes -32603, with the client's own words" for Typed, also "correlation" "data-fidelity";
        DropsErrorData ACP "An error loses its `data`" for Typed, also "data-fidelity";
        FailedTurnIsRefusal ACP "A prompt's error becomes the stop reason `refusal`" for Typed;
        RefusesNewerResults ACP "An unknown field fails the call" for Typed;
        CancelIsARequest ACP "`session/cancel` has an id" for Typed;
        CancelFailsThePrompt ACP "A cancel ends its prompt with an error" for Typed;
    }
    "acp-updates" {
        UpdatesLoseTheirKind ACP "`sessionUpdate` is lost" for Typed;
        KnowsOnlyChunks ACP "Updates other than chunks are dropped" for Typed, also "data-fidelity";
        DropsEmptyChunks ACP "A chunk without text is dropped" for Typed;
        CallsBackLate ACP "Updates wait in a queue that replies pass" for Typed;
        DeafAfterCancel ACP "A cancel stops the updates" for Typed;
        UnreadableUpdateIsFatal ACP "An update that doesn't fit the client's types ends the connection" for Typed;
        RefusesNewerUpdates ACP "An update with an unknown field is dropped" for Typed;
    }
    "acp-permissions" {
        KnowsOnlyOnceOptions ACP "The handler gets no `always` option" for Typed;
        AnswersUnderANewId ACP "An answer takes the next of the client's own ids" for Typed;
        AnswerIdsBecomeText ACP "An answer's id is always a string" for Typed;
        AnswersTwice ACP "An answer is sent twice" for Typed;
        ThrowingAllows ACP "A handler that throws selects `allow`" for Typed;
        ThrowingAnswersNothing ACP "A handler that throws leaves the request open" for Typed;
        HandlerHoldsTheLoop ACP "Nothing is sent or called back while a handler waits" for Typed, also "event-delivery";
    }

    edition 3:
    "framing" {
        RescansWithEachPiece ALL "Each piece of a message costs as much as all before it";
        InvalidByteIsFatal SSE "A byte that isn't UTF-8 ends the stream";
        GarbageStopsReplies HTTP "An unparseable frame silently ends the reading of replies" with GarbageIsFatal;
        CountsWholeAcpStream HTTP "The limit on a frame counts the whole of an ACP stream";
    }
    "dispose" {
        LateCallReopens HTTP "A call that ends after dispose opens the connection's stream again" with DisposesQuietly;
        ReopeningOutlivesDispose HTTP "A stream that opens after dispose is kept" with DisposesQuietly;
    }
    "liveness" {
        IgnoresKeepAlive REST "An idle socket is kept for 5 s, whatever its server says";
    }
    "resuming" {
        ReopensFiveTimes HTTP "A stream is opened again five times in its life";
        HammersForReplies HTTP "The connection's stream is asked for without pause or end";
    }
    "acp-transport" {
        ReopensWithoutCookies HTTP "Only a stream's first request has the cookies";
        KeepsOnlyFirstCookies HTTP "Only the cookies of `initialize` are kept";
        DisconnectIsBare HTTP "`DELETE /acp` has only the token";
    }
    "acp-calls" {
        FirstMessageIsTheReply WS "The first message is taken for the reply to `initialize`";
        KeepsOnlyRequiredResult ACP "A new session's modes and a prompt's `_meta` are lost" for Typed;
    }
    "acp-updates" {
        DropsEarlyUpdates WS "An update for a session that isn't yet known is dropped" for Typed;
        DeafBetweenTurns ACP "Once a prompt is answered, updates are dropped until the next" for Typed, also "event-delivery";
    }
    "acp-permissions" {
        SetupHoldsRequests ACP "No request is handled while a session is being set up" for Typed;
    }
    "auto-reconnect" {
        RebuildsFiveTimes ALL "The sixth drop is final";
    }
    "client-prompt" {
        AbortGuessesFromEvents ALL "An aborted prompt whose stream has brought nothing is taken to be running";
        AbortGivesUpOn202 ALL "An abort cancels the running turn if the 202 is late";
        HammersEmptyStream ALL "A stream that ends in good order is asked for again without pause or end";
    }
    "abort-ordinary" {
        PlainRoutesIgnoreAbort ACP "A call without an ACP method can't be aborted";
    }
    "abort-prompt" {
        CancelOvertakesPrompt HTTP "An aborted prompt is still uploaded, and its cancel doesn't wait for it";
        AbortedPromptIsSentLater HTTP "A prompt that waits for its stream is sent although it is aborted";
    }
    "abort-subscription" {
        AbortWaitsForResume REST "An abort is noticed only once a lost stream is open again" with ResumesStreams;
        LeaksOpeningStream REST "A stream that opens after its abort keeps its socket";
    }
    "acp-spec" {
        AnswersOneRequest ACP "A cancel answers only one permission request";
        ConnectionStreamIsForReplies HTTP "A request on the connection's stream gets no answer";
    }
    "auth" {
        NoTokenOnReopenedReplies HTTP "The connection's stream is opened again without the token";
        RebuildsWithoutToken WS "The wrapper's new transport has no token";
    }
    "backlog" {
        ResumesWithoutMaxQueued REST "A resumed stream loses `maxQueued`" with ResumesStreams;
    }
    "closed-fan-out" {
        ForgottenStreamIsPlain404 HTTP "A 404 for a session's stream is the prompt's error";
    }
    "connected" {
        LateConnectionCounts ACP "A connection that completes after dispose makes `connected` true", also "dispose";
    }
    "event-delivery" {
        EndsAfterCancel ALL "The stream ends when a turn is cancelled";
        AsksOneSubscriber ACP "A permission request reaches one subscriber";
    }
    "fetch-timeout" {
        PlainRoutesHaveNoTimeout ACP "A call without an ACP method is exempt from `timeout`";
    }
    "middleboxes" {
        TrustsAny101 WS "A 101 opens the WebSocket, whatever its headers";
        PageIsReplyStream HTTP "A web page in place of the connection's stream goes unnoticed";
    }
    "request-fidelity" {
        DropsRareBodies ACP "A shell command and a branch's name aren't sent";
    }
}
