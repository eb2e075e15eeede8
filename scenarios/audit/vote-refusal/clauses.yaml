clauses:
  - id: vote-refusal
    from: qwen
    rules:
      1:
        text: A vote on a request that never existed gives 404, with `session_not_found` if the session is unknown too.
        breach: An answer to an unknown permission request gets no proper 404
        fix: >-
          Answer 404 with an `error` when the request id is unknown, and add `code: session_not_found` if the session is
          unknown too.
        basis: spec
        cites: {qwen/protocol: "POST /session/:id/permission/:requestId, POST /permission/:requestId"}
      2:
        text: A vote on a request that is already resolved gives 404.
        breach: A second answer to a permission request doesn't get 404
        fix: Mark a permission request as resolved at its first answer, and give 404 to any later one.
        basis: spec
        cites: {qwen/protocol: "POST /permission/:requestId"}
      3:
        text: A late vote SHOULD be announced by `permission_already_resolved`, with the outcome that stands.
        breach: The `permission_already_resolved` event is missing or wrong
        fix: >-
          After a late answer, send `permission_already_resolved` with `requestId`, `sessionId` and the whole `outcome`
          that stands, its `optionId` too.
        level: should
        basis: draft
        cites: {qwen/event-schema: Permissions}
      4:
        text: A malformed vote gives 400, and leaves the request open.
        breach: A malformed permission answer gets no 400, or closes the request
        fix: >-
          Accept only the outcome `cancelled`, or `selected` with a non-empty `optionId`, and answer any other with 400
          and an `error`, leaving the request open.
        harm: data
        basis: spec
        cites:
          qwen/protocol: "POST /session/:id/permission/:requestId, POST /permission/:requestId"
          qwen/openapi: PermissionResponse
      5:
        text: A vote for an option that wasn't offered gives 400 `invalid_option_id`, and leaves the request open.
        breach: A permission option that wasn't offered isn't properly refused
        fix: >-
          Refuse any `optionId` that the request didn't offer, even `__cancelled__`, with 400 `invalid_option_id`, and
          leave the request open.
        harm: data
        basis: spec
        cites: {qwen/protocol: "POST /session/:id/permission/:requestId, POST /permission/:requestId"}
      6:
        text: A vote from a client that the session doesn't know gives 400 `invalid_client_id`.
        breach: An unknown client's permission answer isn't properly refused
        fix: >-
          Check `X-Qwen-Client-Id` against the session's clients before you count an answer, and refuse an unknown one
          with 400 `invalid_client_id`.
        harm: data
        basis: spec
        cites: {qwen/protocol: "POST /session/:id/permission/:requestId"}
      7:
        text: A vote through another session's route SHOULD give 404, and leave the request open.
        breach: A permission answer through the wrong session isn't properly refused
        fix: >-
          Check that the request belongs to the session in the route, and if not, answer 404 and leave the request open.
        harm: data
        level: should
        basis: advice
        note: >-
          The reference has the session in the route choose the workspace, and doesn't say that the request must be that
          session's. A client that mixes up its sessions would otherwise decide for the wrong one.
