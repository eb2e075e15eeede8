clauses:
  - id: acp-spec
    from: acp
    rules:
      1:
        text: "`initialize` names a protocol version, from 1 up."
        edition: 2
        basis: spec
        cites: {acp/initialization: Version Negotiation, acp/schema: InitializeRequest}
      2:
        text: A daemon that answers with another version SHOULD get no call.
        level: should
        edition: 2
        basis: spec
        cites: {acp/initialization: Version Negotiation}
      3:
        text: "`session/load` is sent only if the daemon offers `loadSession`."
        edition: 2
        basis: spec
        cites: {acp/session-setup: Loading Sessions}
        note: The duty is the transport's, since its caller never sees the answer to `initialize`.
      4:
        text: "`session/new` and `session/load` carry `cwd` and `mcpServers`."
        edition: 2
        basis: spec
        cites:
          acp/session-setup: "Creating a Session, Loading a Session"
          acp/schema: "NewSessionRequest, LoadSessionRequest"
        note: The daemon accepts both requests without these fields, but ACP requires them.
      5:
        text: After a cancel, that session's open permission requests, and no others, are answered as `cancelled`.
        edition: 2
        basis: spec
        cites: {acp/prompt-turn: Cancellation, acp/tool-calls: Requesting Permission}
        source: https://github.com/assistant-ui/assistant-ui/pull/6027
        note: The duty is the transport's, since its caller uses REST's routes, where a cancel is enough.
      6:
        text: A request with an unknown method SHOULD be answered with -32601.
        level: should
        edition: 2
        basis: spec
        cites: {acp/extensibility: Custom Requests, json-rpc: "5, 5.1"}
        note: Both documents require an answer, and ACP recommends this code.
      7:
        text: A notification with an unknown method SHOULD end nothing, and get no answer.
        level: should
        edition: 2
        basis: spec
        cites: {acp/extensibility: Custom Notifications, json-rpc: "4.1"}
