clauses:
  - id: events-updates
    from: qwen
    rules:
      1:
        text: On every wire, a `session_update` SHOULD hold an update as ACP defines it.
        breach: A session update is missing, or isn't in ACP's form
        fix: >-
          On every transport, pass updates on with ACP's own names and fields, such as `availableCommands`, `toolCallId`
          and `tool_call_update`.
        level: should
        basis: draft
        cites: {qwen/acp-design: "4.2"}
        citedFor: acp
        note: >-
          On REST, the documents call the payload ACP's, but show it without the notification that the daemon puts
          around it.
      2:
        text: A tool call SHOULD say where its tool comes from, in `_meta.provenance`.
        breach: A tool call doesn't say where its tool comes from
        fix: Set `_meta.provenance` to `builtin`, `mcp` or `subagent` in a tool call's updates.
        level: should
        basis: draft
        cites: {qwen/event-schema: Tool-call _meta}
      3:
        text: A tool call that is refused SHOULD be ended by a `tool_call_update` with its id and the status `failed`.
        breach: A refused tool call is never reported as failed
        fix: >-
          When a tool call's permission is refused, send a `tool_call_update` with its `toolCallId` and the status
          `failed`.
        harm: hang
        level: should
        basis: advice
        observed: Without it, a client would show the call as pending for ever.
      4:
        text: A prompt SHOULD be echoed as a `user_message_chunk`, so that other clients can show it.
        breach: A prompt isn't echoed to the session's listeners as it was sent
        fix: As a turn starts, publish each block of its prompt, unchanged, as a `user_message_chunk` update.
        harm: data
        level: should
        basis: advice
        observed: It echoes each block as the turn starts.
