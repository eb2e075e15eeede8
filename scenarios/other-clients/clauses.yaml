clauses:
  - id: other-clients
    from: qwen
    rules:
      1:
        text: Ending a subscription leaves another client's permission request open.
        edition: 2
        basis: advice
        observed: It cancels the request for everybody when an ACP client that was asked leaves
        note: Otherwise another client's tool call is cancelled, and that work is lost.
      2:
        text: "`dispose` neither cancels another client's turn nor closes its session."
        edition: 2
        basis: advice
        observed: Any client of a session may do both
        note: Otherwise another client's running turn is lost.
      3:
        text: A close that the daemon refuses SHOULD end no subscription.
        level: should
        edition: 2
        basis: advice
        observed: A close during another client's ACP turn is 409 `session_archiving`
      4:
        text: A prompt whose turn another client cancels SHOULD answer with the stop reason `cancelled`.
        level: should
        edition: 2
        basis: advice
        observed: Any client of a session may cancel
