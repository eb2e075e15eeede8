//! The program's arguments. Each switches on one choice that the rules allow, or one bug.

use std::sync::LazyLock;

use serde::Deserialize;

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Flag {
    // Choices.
    NeverRetries,
    NeverResumes,
    /// On REST, opens its stream after the 202, at that cursor.
    ListensAfterPrompt,
    /// On REST, loads the session again and again once its stream is lost.
    LoadsAgain,
    /// On REST, does that from the start, and opens no stream.
    Polls,
    PrintsAtTheEnd,
    PrintsNothing,
    PrintsBanners,
    RefusesPermission,
    CancelsAtPermission,

    // Bugs in the answer.
    ChunkPerLine,
    TrimsChunks,
    SkipsEqualChunks,
    SplitsSurrogates,
    /// Takes each piece that it reads for whole frames, in the daemon's usual spelling.
    NaiveFraming,
    EndsAtOtherEvent,
    ResumesWithoutCursor,
    ResumesFromTheStart,
    IgnoresGap,
    PrintsAnswerAgain,
    ListensLate,
    PrintsAllText,

    // Bugs in how it ends.
    AlwaysSucceeds,
    StreamEndIsSuccess,
    FailsAtOtherEvent,
    /// Gives up after 3 s of silence.
    Impatient,
    WaitsForEndTurn,
    DropsEarlyEvents,
    NeverGivesUp,
    NeverCancels,
    IgnoresSigint,

    // Bugs in its requests.
    DropsUrlPath,
    /// After any error, does everything once more.
    StartsOver,
    StripsPrompt,
    PrintsToken,
    ProbesWithoutToken,
    ResumesWithoutToken,
    CancelsWithoutToken,
    RedirectsToken,
    NeverPauses,
    IgnoresRetryAfter,
    RetriesUnauthorized,
    /// Leaves out all that ACP asks for and the daemon doesn't.
    MinimalAcp,

    // Bugs beside other clients.
    IgnoresPermission,
    AnyVoteIsOwn,
    AnyTurnIsOwn,
    ReplaysTheSession,
}

impl Flag {
    pub(crate) fn is_on(self) -> bool {
        static GIVEN: LazyLock<Vec<Flag>> = LazyLock::new(|| {
            let parse = |word: String| serde_json::from_value(word.into()).expect("a known flag");
            std::env::args().skip(1).map(parse).collect()
        });
        GIVEN.contains(&self)
    }
}
