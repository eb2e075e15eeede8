clauses:
  - id: vote-outcome
    from: qwen
    rules:
      1:
        text: A vote on REST gives 200 `{}`, and is announced by `permission_resolved` with its outcome.
        breach: A permission answer on REST isn't confirmed and announced correctly
        fix: >-
          Answer the POST with 200 and `{}`, and send `permission_resolved` with the `requestId` and the whole
          `outcome`, its `optionId` too.
        basis: spec
        cites: {qwen/protocol: "POST /permission/:requestId"}
      2:
        text: On ACP, the response to a permission request SHOULD count as a vote, and be announced in the same way.
        breach: An ACP client's permission choice isn't announced as it was made
        fix: >-
          Resolve the request with the `outcome` in the client's JSON-RPC response, and send `permission_resolved` with
          that outcome and its `optionId`.
        harm: data
        level: should
        basis: draft
        cites: {qwen/acp-design: "4.3", qwen/protocol: "POST /permission/:requestId"}
      3:
        text: Under the policy `first-responder`, a vote counts though another client prompted.
        breach: A permission answer doesn't count when another client prompted
        fix: >-
          Under `first-responder`, accept the first answer from any client of the session, with 200 and `{}`, and send
          `permission_resolved`.
        basis: spec
        cites: {qwen/protocol: "POST /permission/:requestId", qwen/user-guide: What it gives you}
      4:
        text: An open request is resolved as `cancelled` when its turn is cancelled or its session is closed.
        breach: A cancel or close doesn't resolve an open permission as cancelled
        fix: >-
          When a turn is cancelled or its session closed, send `permission_resolved` with the outcome `cancelled` for
          each open request, before the stream ends.
        harm: hang
        basis: spec
        cites: {qwen/protocol: "POST /permission/:requestId, DELETE /session/:id"}
      5:
        text: On ACP, a request SHOULD be resolved as `cancelled` if its response is malformed, or its connection ends.
        breach: A bad response or a disconnect doesn't cancel a permission request
        fix: >-
          Resolve a permission request as `cancelled` when its response has no valid `outcome`, or when the connection
          that was asked ends.
        harm: hang
        level: should
        basis: draft
        cites: {qwen/acp-design: "11 (R5), 14 (D1)"}
      6:
        text: On ACP, a `session/permission` request SHOULD vote as REST does, and give an error if it is late.
        breach: A `session/permission` call doesn't settle a request exactly once
        fix: >-
          Serve `session/permission`: resolve its `requestId` with its `outcome`, send `permission_resolved`, and answer
          a late call with an error.
        level: should
        basis: advice
        observed: The published SDK votes in this way.
