clauses:
  - id: connected
    from: qwen
    rules:
      1:
        text: "`connected` is true after a call has succeeded."
        breach: "`connected` is false after a successful call"
        fix: Set `connected` once the connection works, and don't clear it for an error reply.
        basis: spec
        cites: {proposal: "2.1, 4"}
      2:
        text: On ACP, `connected` is false after the connection dies.
        breach: "`connected` stays true after the connection dies"
        fix: Clear `connected` as soon as the reader sees the socket or stream end, even if no call is pending.
        reliesOn: closed-fan-out.1
        basis: spec
        cites: {proposal: "2.1, 2.8"}
      3:
        text: On ACP, `connected` is false after `dispose`.
        breach: "`connected` is true after `dispose`"
        fix: Clear `connected` in `dispose`, whether or not the transport was ever used.
        basis: spec
        cites: {proposal: "2.1"}
      4:
        text: On REST, which has no state, `connected` is true up to `dispose`, and unspecified from then.
        breach: "`connected` is false on a REST transport that is still usable"
        fix: On REST, report `connected` as true from construction on, whatever calls have failed.
        reliesOn: connected.1
        basis: spec
        cites: {proposal: "2.5"}
      5:
        text: "`type` is the transport's name."
        breach: "`type` doesn't name the transport in use"
        fix: >-
          Return `rest`, `acp-http` or `acp-ws` from `type`, whichever the transport speaks, both before and after its
          first use.
        basis: spec
        cites: {proposal: "2.1"}
