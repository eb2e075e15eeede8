clauses:
  - id: events-updates
    from: qwen
    rules:
      1:
        text: On every wire, a `session_update` holds an update as ACP defines it.
        source: daemon/09-event-schema.md, "Core session"; daemon-acp-http/README.md, 4.2
      2:
        text: A tool call says where its tool comes from, in `_meta.provenance`.
        source: daemon/09-event-schema.md, "Tool-call _meta"
      3:
        text: A tool call that is refused SHOULD be ended by a `tool_call_update` with its id and the status `failed`.
        level: should
        observed: Without it, a client would show the call as pending for ever.
      4:
        text: A prompt SHOULD be echoed as a `user_message_chunk`, so that other clients can show it.
        level: should
        observed: It echoes each block as the turn starts.
