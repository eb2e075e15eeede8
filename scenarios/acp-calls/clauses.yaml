clauses:
  - id: acp-calls
    from: acp
    rules:
      1:
        text: Each call of a typed client is one message, with the params that its caller gave.
        edition: 2
        basis: advice
        note: >-
          ACP defines messages, and not a library's interface. A param that is dropped or changed is lost without a
          sign.
      2:
        text: A typed client returns the agent's result, with all that ACP defines in it.
        edition: 2
        basis: advice
        note: >-
          ACP defines messages, and not a library's interface. A part of the result that is dropped or changed is lost
          without a sign.
      3:
        text: A typed client reports a JSON-RPC error with its code, message and data, and goes on working.
        edition: 2
        basis: advice
        note: >-
          JSON-RPC defines the error, and not how a library reports it. A code or data that is dropped is lost to the
          caller.
      4:
        text: A field that a typed client doesn't know SHOULD NOT fail the call whose result holds it.
        level: should
        edition: 2
        basis: advice
        note: >-
          ACP adds capabilities without a new version, so a newer agent sends fields that an older client doesn't know.
      5:
        text: Every message whose method ACP defines fits ACP's schema.
        edition: 2
        basis: spec
        cites: {acp/schema: "ClientRequest, ClientNotification, ClientResponse", acp/transports: Custom Transports}
        note: A transport writes the ACP message, so it has to add what the REST route lets its caller leave out.
      6:
        text: A typed client sends `session/cancel` once, as a notification.
        edition: 2
        basis: spec
        cites: {acp/prompt-turn: Cancellation, json-rpc: "4.1"}
      7:
        text: After a cancel, a typed client's prompt SHOULD return the stop reason `cancelled`, and the session go on.
        level: should
        edition: 2
        basis: advice
        note: ACP demands this stop reason of the agent. It doesn't say what a library makes of it.
      8:
        text: A notification that comes before the reply to `initialize` SHOULD NOT be taken for that reply.
        level: should
        edition: 3
        basis: advice
        note: ACP doesn't say that the reply is an agent's first message. It is that of qwen's daemon.
