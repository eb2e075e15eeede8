clauses:
  - id: acp-spec
    from: acp
    rules:
      1:
        text: "`initialize` names a protocol version, from 1 up."
        breach: "`initialize` has no valid protocol version"
        fix: Send `protocolVersion` as an integer from 1 up, not as a string or a date.
        edition: 2
        basis: spec
        cites: {acp/initialization: Version Negotiation, acp/schema: InitializeRequest}
      2:
        text: A daemon that answers with another version SHOULD get no call.
        breach: Calls go to a daemon that speaks another protocol version
        fix: Read `protocolVersion` in the reply to `initialize`, and fail the call if you don't support that version.
        level: should
        edition: 2
        basis: spec
        cites: {acp/initialization: Version Negotiation}
      3:
        text: "`session/load` is sent only if the daemon offers `loadSession`."
        breach: "`session/load` is sent to a daemon that doesn't offer it"
        fix: >-
          Read `agentCapabilities.loadSession` in the reply to `initialize`, and refuse a load locally unless it is
          true.
        edition: 2
        basis: spec
        cites: {acp/session-setup: Loading Sessions}
        note: The duty is the transport's, since its caller never sees the answer to `initialize`.
      4:
        text: "`session/new` and `session/load` carry `cwd` and `mcpServers`."
        breach: "`session/new` or `session/load` lacks `cwd` or `mcpServers`"
        fix: Always send both `cwd` and `mcpServers`, the latter as `[]` when there are none.
        edition: 2
        basis: spec
        cites:
          acp/session-setup: "Creating a Session, Loading a Session"
          acp/schema: "NewSessionRequest, LoadSessionRequest"
        note: The daemon accepts both requests without these fields, but ACP requires them.
      5:
        text: After a cancel, that session's open permission requests, and no others, are answered as `cancelled`.
        breach: A cancel leaves permission requests open, or answers the wrong ones
        fix: >-
          With each `session/cancel`, answer the open permission requests of that session, and of no other, with the
          outcome `cancelled`.
        harm: data
        edition: 2
        basis: spec
        cites: {acp/prompt-turn: Cancellation, acp/tool-calls: Requesting Permission}
        source: https://github.com/assistant-ui/assistant-ui/pull/6027
        note: The duty is the transport's, since its caller uses REST's routes, where a cancel is enough.
      6:
        text: A request with an unknown method SHOULD be answered with -32601.
        breach: A request with an unknown method isn't answered with -32601
        fix: >-
          Answer every request that you don't handle with the JSON-RPC error -32601, under its own `id`, also when that
          is 0 or a string.
        level: should
        edition: 2
        basis: spec
        cites: {acp/extensibility: Custom Requests, json-rpc: "5, 5.1"}
        note: Both documents require an answer, and ACP recommends this code.
      7:
        text: A notification with an unknown method SHOULD end nothing, and get no answer.
        breach: An unknown notification is answered, or breaks the connection
        fix: "Ignore a message that has an unknown `method` and no `id`: send nothing back, and read on."
        level: should
        edition: 2
        basis: spec
        cites: {acp/extensibility: Custom Notifications, json-rpc: "4.1"}
