clauses:
  - id: qwen-session
    from: qwen
    rules:
      1:
        text: Renaming a session gives its new `displayName`, on every wire.
        basis: spec
        cites: {qwen/protocol: "PATCH /session/:id/metadata"}
        citedFor: rest
        note: The design of ACP over HTTP pairs the method with this route, but doesn't give its result.
      2:
        text: An empty or blank name gives 400 `invalid_metadata`.
        basis: spec
        cites: {qwen/protocol: "PATCH /session/:id/metadata"}
      3:
        text: REST cuts a name short at 256 characters.
        basis: spec
        cites: {qwen/protocol: "PATCH /session/:id/metadata"}
      4:
        text: 'A session''s context has `v: 1`, its id, its workspace and its `state`, on every wire.'
        basis: spec
        cites: {qwen/openapi: SessionContext}
        citedFor: rest
        note: The design of ACP over HTTP pairs the method with this route, but doesn't give its result.
      5:
        text: A session's supported commands are in `availableCommands`, and its skills in `availableSkills`, on every wire.
        basis: spec
        cites: {qwen/protocol: "GET /session/:id/supported-commands"}
        citedFor: rest
        note: The design of ACP over HTTP pairs the method with this route, but doesn't give its result.
      6:
        text: 'A session''s tasks, language servers, resources and transcript each come with `v: 1`, its id, and their lists.'
        basis: spec
        cites: {qwen/protocol: "GET /session/:id/tasks, /lsp, /resources and /transcript", qwen/openapi: TranscriptPage}
      7:
        text: A session's status has its id, its workspace, its time, its name, its number of clients and whether it is busy.
        basis: spec
        cites: {qwen/protocol: "GET /session/:id/status", qwen/openapi: SessionSummary}
      8:
        text: A change of approval mode gives the new and the previous mode, and isn't persisted unless that is asked for.
        basis: spec
        cites: {qwen/protocol: "POST /session/:id/approval-mode"}
      9:
        text: An unknown approval mode gives 400 `invalid_approval_mode`, with the modes that are `allowed`.
        basis: spec
        cites: {qwen/protocol: "POST /session/:id/approval-mode"}
