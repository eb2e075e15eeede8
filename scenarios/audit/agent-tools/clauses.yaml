clauses:
  - id: agent-tools
    from: acp
    rules:
      1:
        text: A permission request has an id, names its session, and fits ACP's schema.
        breach: The agent's permission request is malformed
        fix: >-
          Send `session/request_permission` with a JSON-RPC `id`, the `sessionId`, a `toolCall` with its `toolCallId`,
          and `options`, as in ACP's schema.
        basis: spec
        cites: {acp/tool-calls: Requesting Permission, acp/schema: RequestPermissionRequest}
      2:
        text: A tool call SHOULD be reported by a `tool_call` update, under the id that its permission request has.
        breach: No `tool_call` update reports the call that needs permission
        fix: Send a `tool_call` update for each call, with the same `toolCallId` as its permission request.
        level: should
        basis: spec
        cites: {acp/tool-calls: Creating}
      3:
        text: The paths in a tool call's locations and diffs are absolute.
        breach: A tool call has a path that isn't absolute
        fix: Resolve each `path` in a tool call's `locations` and diffs against the session's `cwd` before you send it.
        basis: spec
        cites: {acp/overview: Argument requirements, acp/tool-calls: "Diffs, Following the Agent"}
      4:
        text: The updates of a turn with a tool call fit ACP's schema.
        breach: An update in a turn with a tool call breaks ACP's schema
        fix: >-
          Check each update against ACP's `SessionNotification`, above all the names and fields of `tool_call` and
          `tool_call_update`.
        basis: spec
        cites: {acp/tool-calls: "Creating, Updating", acp/schema: SessionNotification}
      5:
        text: After a tool call is rejected, its prompt is answered with a stop reason.
        breach: A prompt gets no stop reason after its tool call is rejected
        fix: >-
          Treat a rejected permission as a normal outcome, and answer the prompt with a `stopReason`, not with an error.
        basis: spec
        cites: {acp/prompt-turn: "Check for Completion, Stop Reasons"}
      6:
        text: A tool call that was rejected SHOULD NOT complete.
        breach: A rejected tool call is reported as completed
        fix: Don't run a tool whose permission was rejected, and end its call with the status `failed`.
        harm: data
        level: should
        basis: advice
        note: >-
          ACP names no status for a rejected call, but `completed` tells the user that the tool ran. The case sees only
          the status, and not whether it did run.
      7:
        text: A client without capabilities is sent no method or update that needs one, and a custom method starts with `_`.
        breach: The agent sends a method or update that the client didn't opt into
        fix: >-
          Start the name of each custom method with `_`, and send an optional method or update only if the client
          advertised its capability.
        basis: spec
        cites: {acp/initialization: Capabilities, acp/extensibility: Extension Methods}
