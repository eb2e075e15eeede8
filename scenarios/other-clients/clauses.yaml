clauses:
  - id: other-clients
    from: qwen
    rules:
      1:
        text: Ending a subscription leaves another client's permission request open.
        breach: Ending a subscription cancels another client's permission request
        fix: >-
          When a subscription ends, leave its permission requests unanswered and the connection open; any answer settles
          them for every client.
        harm: data
        edition: 2
        basis: advice
        observed: It cancels the request for everybody when an ACP client that was asked leaves
        note: Otherwise another client's tool call is cancelled, and that work is lost.
      2:
        text: "`dispose` neither cancels another client's turn nor closes its session."
        breach: "`dispose` stops another client's turn or session"
        fix: >-
          In `dispose`, release only your own connection; send no cancel or close for sessions that you merely follow.
        harm: data
        edition: 2
        basis: advice
        observed: Any client of a session may do both
        note: Otherwise another client's running turn is lost.
      3:
        text: A close that the daemon refuses SHOULD end no subscription.
        breach: A refused close of a session is hidden, or ends its subscriptions
        fix: >-
          End a session's subscriptions only after its close has succeeded; on a 409, return that status and change
          nothing.
        level: should
        edition: 2
        basis: advice
        observed: A close during another client's ACP turn is 409 `session_archiving`
      4:
        text: A prompt whose turn another client cancels SHOULD answer with the stop reason `cancelled`.
        breach: A turn that another client cancels isn't reported as `cancelled`
        fix: Return a cancelled turn as a success with the `stopReason` `cancelled`, not as an error or an abort.
        reliesOn: status-fidelity.3
        level: should
        edition: 2
        basis: advice
        observed: Any client of a session may cancel
