clauses:
  - id: vote-refusal
    from: qwen
    rules:
      1:
        text: A vote on a request that never existed gives 404, with `session_not_found` if the session is unknown too.
        basis: spec
        cites: {qwen/protocol: "POST /session/:id/permission/:requestId, POST /permission/:requestId"}
      2:
        text: A vote on a request that is already resolved gives 404.
        basis: spec
        cites: {qwen/protocol: "POST /permission/:requestId"}
      3:
        text: A late vote SHOULD be announced by `permission_already_resolved`, with the outcome that stands.
        level: should
        basis: draft
        cites: {qwen/event-schema: Permissions}
      4:
        text: A malformed vote gives 400, and leaves the request open.
        basis: spec
        cites:
          qwen/protocol: "POST /session/:id/permission/:requestId, POST /permission/:requestId"
          qwen/openapi: PermissionResponse
      5:
        text: A vote for an option that wasn't offered gives 400 `invalid_option_id`, and leaves the request open.
        basis: spec
        cites: {qwen/protocol: "POST /session/:id/permission/:requestId, POST /permission/:requestId"}
      6:
        text: A vote from a client that the session doesn't know gives 400 `invalid_client_id`.
        basis: spec
        cites: {qwen/protocol: "POST /session/:id/permission/:requestId"}
      7:
        text: A vote through another session's route SHOULD give 404, and leave the request open.
        level: should
        basis: advice
        note: >-
          The reference has the session in the route choose the workspace, and doesn't say that the request must be that
          session's. A client that mixes up its sessions would otherwise decide for the wrong one.
