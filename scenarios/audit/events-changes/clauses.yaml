clauses:
  - id: events-changes
    from: qwen
    rules:
      1:
        text: A new name is announced by `session_metadata_updated`, which has no field that didn't change.
        basis: spec
        cites: {qwen/protocol: "PATCH /session/:id/metadata"}
        citedFor: rest
      2:
        text: A new approval mode is announced by `approval_mode_changed`, with the mode before it.
        basis: spec
        cites: {qwen/protocol: "POST /session/:id/approval-mode"}
        citedFor: rest
      3:
        text: An agent that is created or deleted SHOULD be announced by `agent_changed`.
        level: should
        basis: draft
        cites: {qwen/event-schema: Mutation control}
      4:
        text: A change to one session isn't announced in another.
        basis: spec
        cites: {qwen/protocol: "Mutation: approval, tools, skills, init, MCP restart; PATCH /session/:id/metadata"}
