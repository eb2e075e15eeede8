clauses:
  - id: permission-vote
    from: qwen
    rules:
      1:
        text: A request for permission is a `permission_request` event with `data.requestId`.
        breach: A permission request doesn't arrive as an event with its `requestId`
        fix: >-
          Turn `session/request_permission` into a `permission_request` event with the daemon's `requestId`, and leave
          it unanswered until the vote.
        harm: hang
        basis: spec
        cites: {proposal: "2.1, 7"}
        observed: ACP sends it as a JSON-RPC request
      2:
        text: A vote gets to the daemon, in either ACP form, and answers 200.
        breach: A permission vote is lost, changed or repeated, or doesn't give 200
        fix: >-
          Send each vote once, in one form, with its own option and request, and answer 200; track all open requests by
          `requestId`, apart from subscriptions.
        reliesOn: permission-vote.1
        harm: data
        basis: spec
        cites: {proposal: "2.3, 7"}
      3:
        text: A vote that finds no open request answers 404, or the status that the wire carried (409).
        breach: A vote on a settled or unknown request doesn't give 404 or 409
        fix: >-
          Forget a permission request once it is voted on, resolved or cancelled, and answer a vote for it with 404, or
          with the daemon's own status.
        reliesOn: [permission-vote.2, status-fidelity.4]
        basis: spec
        cites: {proposal: "2.1, 2.3"}
        observed: ACP gives 409 after another client's vote
