clauses:
  - id: events-changes
    from: qwen
    rules:
      1:
        text: A new name is announced by `session_metadata_updated`, which has no field that didn't change.
        breach: A rename's `session_metadata_updated` event is missing or wrong
        fix: >-
          After a rename, send `session_metadata_updated` with `sessionId` and the new `displayName`, and leave out
          unchanged fields such as `prs`.
        basis: spec
        cites: {qwen/protocol: "PATCH /session/:id/metadata"}
        citedFor: rest
      2:
        text: A new approval mode is announced by `approval_mode_changed`, with the mode before it.
        breach: The `approval_mode_changed` event is missing or wrong
        fix: After a change of mode, send `approval_mode_changed` with `sessionId`, `previous`, `next` and `persisted`.
        basis: spec
        cites: {qwen/protocol: "POST /session/:id/approval-mode"}
        citedFor: rest
      3:
        text: An agent that is created or deleted SHOULD be announced by `agent_changed`.
        breach: The `agent_changed` event is missing or wrong
        fix: >-
          When an agent is created or deleted, send `agent_changed` with its `name`, its `level`, and a `change` of
          `created` or `deleted`.
        level: should
        basis: draft
        cites: {qwen/event-schema: Mutation control}
      4:
        text: A change to one session isn't announced in another.
        breach: One session's changes leak into another session's stream
        fix: Publish a change of name or approval mode only to the streams of the session that changed.
        harm: data
        basis: spec
        cites: {qwen/protocol: "Mutation: approval, tools, skills, init, MCP restart; PATCH /session/:id/metadata"}
