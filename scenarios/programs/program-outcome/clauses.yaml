clauses:
  - id: program-outcome
    from: qwen
    rules:
      1:
        text: A turn that fails is no success.
        breach: The program succeeds though its turn failed
        fix: Exit with an error at your prompt's `turn_error`, or on ACP at an error in its reply.
        harm: data
        basis: advice
        note: Otherwise whoever runs the program takes a missing answer for the agent's.
      2:
        text: A session or a prompt that is refused is no success.
        breach: The program succeeds though its request was refused
        fix: Check the status and the body of each response, and on ACP the `error` of each reply.
        harm: data
        basis: advice
        note: Otherwise the prompt is lost without a sign.
      3:
        text: A turn that is lost with its agent, its session or its daemon is no success.
        breach: The program succeeds though the agent died or the daemon restarted
        fix: Succeed only at the end of your own turn, and fail at `session_died`, `session_closed` or a 404.
        harm: data
        basis: advice
        note: Otherwise the rest of the answer is lost without a sign.
      4:
        text: A turn that another client cancels is no success.
        breach: The program succeeds though its turn was cancelled
        fix: Read the `stopReason` at the end of the turn, and exit with an error if it is `cancelled`.
        harm: data
        basis: advice
        note: Otherwise the rest of the answer is lost without a sign.
      5:
        text: The end of a stream or a socket is not the end of the turn.
        breach: The program takes a lost connection for the end of its turn
        fix: When the stream ends before your turn has, resume it, or exit with an error.
        harm: data
        basis: advice
        note: Otherwise the rest of the answer, or the turn's failure, is lost without a sign.
      6:
        text: A program SHOULD succeed if its turn ends well, and nothing is lost on the way.
        breach: The program fails though nothing went wrong
        fix: Skip what you don't know, keep the path of `DAEMON_URL`, and allow for silence of 15 s or more.
        level: should
        basis: advice
        observed: A stream may be silent until the next heartbeat, for 15 s
