clauses:
  - id: client-prompt
    from: qwen
    feature: client
    rules:
      1:
        text: On every transport, the client's `prompt` returns the `stopReason` of the turn, or an error if the turn failed.
        breach: "`prompt` doesn't report how its turn really ended"
        fix: >-
          Wait for the turn's end and return its own `stopReason`, not the 202's body or a default; throw on an error
          reply to the prompt, which the transport must hand on, on `turn_error`, and if the daemon is gone.
        reliesOn: status-fidelity.3
        harm: data
        basis: advice
        note: >-
          Otherwise the turn's outcome is lost, or a failure is taken for a success. The proposal doesn't define the
          client's `prompt`.
      2:
        text: >-
          After a 202, `prompt` waits for the `turn_complete` or `turn_error` that has its `promptId`, which may have
          come before the 202.
        breach: After a 202, `prompt` misses its turn's end or reports it wrongly
        fix: >-
          Subscribe from the 202's `lastEventId`, and settle only on the `turn_complete` or `turn_error` that has the
          prompt's own `promptId`.
        reliesOn: client-prompt.1
        harm: data
        basis: advice
        observed: REST answers a prompt at once with 202
        note: Otherwise the turn's outcome is lost, or another turn's is returned in its place.
      3:
        text: An abort rejects `prompt` as aborted and cancels the turn, also after a 202.
        breach: An aborted `prompt` isn't rejected, or its turn runs on
        fix: >-
          Keep watching the abort signal until the turn ends, before and after the 202; on an abort, cancel the turn and
          reject as aborted.
        reliesOn: [abort-prompt.2, client-prompt.2, correlation.4]
        basis: spec
        cites: {proposal: "2.1"}
        citedFor: acp
        note: On REST the proposal demands only that the request is closed.
      4:
        text: Aborting a queued prompt SHOULD remove that prompt and spare the running turn.
        breach: Aborting a queued prompt leaves it queued or stops the running turn
        fix: >-
          Wait for the 202's `promptId`, however late, and delete that prompt from `pending-prompts`; cancel only once
          you know that it is the one running.
        reliesOn: client-prompt.3
        harm: data
        level: should
        basis: advice
        observed: On REST prompts queue and a cancel stops the running turn
      5:
        text: "`prompt` SHOULD wait for as long as its turn takes."
        breach: "`prompt` gives up on a long turn"
        fix: Put no time limit of your own on a turn, and turn off the HTTP library's default limit for it.
        level: should
        edition: 2
        basis: advice
        source: https://github.com/PrefectHQ/fastmcp/issues/442
      6:
        text: On REST, `prompt` SHOULD resume a stream that is ended or reset, however often.
        breach: "`prompt` doesn't survive the loss of its event stream"
        fix: >-
          When the stream ends or is reset, open it again from the last event's id, and reset the count of attempts
          whenever events arrive.
        level: should
        edition: 2
        basis: advice
        observed: The turn runs on and the cursor allows a resume
      7:
        text: On REST, `prompt` SHOULD outlast 20 s in which its stream is refused with 429, 502 or 503.
        breach: "`prompt` doesn't outlast a short refusal of its event stream"
        fix: Treat 429, 502 and 503 on the turn's stream as passing, and keep trying, with pauses, for more than 20 s.
        level: should
        edition: 2
        basis: advice
        observed: The turn runs on and the cursor allows a resume
      8:
        text: "`prompt` SHOULD ask for its stream at most 30 times in 15 s, and never before a `Retry-After` has passed."
        breach: "`prompt` asks for a refused stream too often or too soon"
        fix: >-
          Pause between attempts, longer each time, so that there are at most 30 in 15 s, and wait at least as long as
          `Retry-After` says.
        level: should
        edition: 2
        basis: advice
        source: https://github.com/vercel-labs/fx/issues/301
        note: RFC 9110 10.2.3 says what `Retry-After` means, and doesn't require a client to obey it.
      9:
        text: "`prompt` SHOULD fail when its turn is lost, with the agent or with the session's epoch."
        breach: "`prompt` doesn't fail when its turn is lost"
        fix: >-
          Resume the turn's stream with its epoch, and fail the prompt on a 404, on `session_died` or when the epoch has
          changed.
        reliesOn: epochs.2
        harm: hang
        level: should
        edition: 2
        basis: advice
        observed: No `turn_complete` comes for such a turn
