clauses:
  - id: abort-prompt
    from: qwen
    rules:
      1:
        text: An aborted prompt is rejected as aborted and cancelled on the wire, unless it has finished.
        breach: An abort cancels a finished prompt, or spoils the next one
        fix: >-
          Remove the abort listener when the prompt is answered, and clear the session's prompt state on an abort, so
          that the next prompt runs as usual.
        reliesOn: abort-prompt.2
        harm: data
        basis: spec
        cites: {proposal: "2.1"}
      2:
        text: On both ACP wires, that cancel is a single `session/cancel` for the prompt's session.
        breach: An aborted prompt isn't rejected and cancelled cleanly, exactly once
        fix: >-
          On each abort, even before the 202, reject as aborted and send one `session/cancel` for that prompt's own
          session; leave subscriptions open.
        harm: data
        basis: spec
        cites: {proposal: "2.1, 7"}
        note: A cancel that has overtaken its prompt stops nothing, and doesn't count. A late reply is no sign of that.
      3:
        text: On REST, that cancel is closing the request, and stopping the turn belongs to `client-prompt`.
        breach: An aborted REST prompt isn't rejected with its request closed
        fix: Pass the abort signal on to the HTTP request, so that its socket closes, and reject with the abort error.
        basis: spec
        cites: {proposal: "2.1"}
      4:
        text: On `acp-http`, a prompt that is aborted while it is still on its way SHOULD leave no turn running.
        breach: A prompt that is aborted on its way starts a turn that nothing cancels
        fix: >-
          Withdraw a prompt that hasn't arrived. If its cancel went out first and the turn's updates still come, send
          the cancel again.
        level: should
        edition: 3
        basis: advice
        note: Each POST has its own socket, so a cancel can overtake a slow upload. The proposal doesn't speak of that.
