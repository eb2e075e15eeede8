clauses:
  - id: agent-tools
    from: acp
    rules:
      1:
        text: A permission request has an id, names its session, and fits ACP's schema.
        basis: spec
        cites: {acp/tool-calls: Requesting Permission, acp/schema: RequestPermissionRequest}
      2:
        text: A tool call SHOULD be reported by a `tool_call` update, under the id that its permission request has.
        level: should
        basis: spec
        cites: {acp/tool-calls: Creating}
      3:
        text: The paths in a tool call's locations and diffs are absolute.
        basis: spec
        cites: {acp/overview: Argument requirements, acp/tool-calls: "Diffs, Following the Agent"}
      4:
        text: The updates of a turn with a tool call fit ACP's schema.
        basis: spec
        cites: {acp/tool-calls: "Creating, Updating", acp/schema: SessionNotification}
      5:
        text: After a tool call is rejected, its prompt is answered with a stop reason.
        basis: spec
        cites: {acp/prompt-turn: "Check for Completion, Stop Reasons"}
      6:
        text: A tool call that was rejected SHOULD NOT complete.
        level: should
        basis: advice
        note: >-
          ACP names no status for a rejected call, but `completed` tells the user that the tool ran. The case sees only
          the status, and not whether it did run.
      7:
        text: A client without capabilities is sent no method or update that needs one, and a custom method starts with `_`.
        basis: spec
        cites: {acp/initialization: Capabilities, acp/extensibility: Extension Methods}
