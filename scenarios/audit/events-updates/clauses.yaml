clauses:
  - id: events-updates
    from: qwen
    rules:
      1:
        text: On every wire, a `session_update` SHOULD hold an update as ACP defines it.
        level: should
        basis: draft
        cites: {qwen/acp-design: "4.2"}
        citedFor: acp
        note: >-
          On REST, the documents call the payload ACP's, but show it without the notification that the daemon puts
          around it.
      2:
        text: A tool call SHOULD say where its tool comes from, in `_meta.provenance`.
        level: should
        basis: draft
        cites: {qwen/event-schema: Tool-call _meta}
      3:
        text: A tool call that is refused SHOULD be ended by a `tool_call_update` with its id and the status `failed`.
        level: should
        basis: advice
        observed: Without it, a client would show the call as pending for ever.
      4:
        text: A prompt SHOULD be echoed as a `user_message_chunk`, so that other clients can show it.
        level: should
        basis: advice
        observed: It echoes each block as the turn starts.
