clauses:
  - id: acp-calls
    from: acp
    rules:
      1:
        text: Each call of a typed client is one message, with the params that its caller gave.
        breach: A call doesn't reach the agent as its caller made it
        fix: >-
          Send each call as its own request, even an equal or rare one, with all its params: `_meta`, `mcpServers`,
          `clientInfo` and every content block.
        harm: data
        edition: 2
        basis: advice
        note: >-
          ACP defines messages, and not a library's interface. A param that is dropped or changed is lost without a
          sign.
      2:
        text: A typed client returns the agent's result, with all that ACP defines in it.
        breach: A part of the agent's result is lost or changed
        fix: >-
          Wait for the agent's result and return all of it, with optional fields such as `authMethods` and `nextCursor`,
          and `stopReason` as it was spelled.
        reliesOn: acp-calls.1
        harm: data
        edition: 2
        basis: advice
        note: >-
          ACP defines messages, and not a library's interface. A part of the result that is dropped or changed is lost
          without a sign.
      3:
        text: A typed client reports a JSON-RPC error with its code, message and data, and goes on working.
        breach: A JSON-RPC error is changed or hidden, or breaks later calls
        fix: >-
          Fail only the call that the error answers, a prompt too, and give the caller the agent's own `code`, `message`
          and `data`.
        edition: 2
        basis: advice
        note: >-
          JSON-RPC defines the error, and not how a library reports it. A code or data that is dropped is lost to the
          caller.
      4:
        text: A field that a typed client doesn't know SHOULD NOT fail the call whose result holds it.
        breach: An unknown field in a result fails the call
        fix: Make the decoder of results and capabilities accept unknown fields, at every depth.
        reliesOn: acp-calls.2
        level: should
        edition: 2
        basis: advice
        note: >-
          ACP adds capabilities without a new version, so a newer agent sends fields that an older client doesn't know.
      5:
        text: Every message whose method ACP defines fits ACP's schema.
        breach: A message that is sent doesn't fit ACP's schema
        fix: >-
          Fill in the required fields and keep to the schema's types: for example, an empty `_meta` is `{}` or left out,
          never `[]`.
        reliesOn: [acp-spec.1, acp-spec.4]
        edition: 2
        basis: spec
        cites: {acp/schema: "ClientRequest, ClientNotification, ClientResponse", acp/transports: Custom Transports}
        note: A transport writes the ACP message, so it has to add what the REST route lets its caller leave out.
      6:
        text: A typed client sends `session/cancel` once, as a notification.
        breach: "`session/cancel` isn't sent as a single notification"
        fix: Send `session/cancel` once and without an `id`, and wait for no reply to it.
        edition: 2
        basis: spec
        cites: {acp/prompt-turn: Cancellation, json-rpc: "4.1"}
      7:
        text: After a cancel, a typed client's prompt SHOULD return the stop reason `cancelled`, and the session go on.
        breach: A cancelled prompt doesn't return `cancelled`, or the next one fails
        fix: >-
          After a cancel, keep the prompt pending until the agent replies, and return that reply's `stopReason`
          unchanged.
        reliesOn: acp-calls.2
        level: should
        edition: 2
        basis: advice
        note: ACP demands this stop reason of the agent. It doesn't say what a library makes of it.
      8:
        text: A notification that comes before the reply to `initialize` SHOULD NOT be taken for that reply.
        breach: A notification ahead of the reply to `initialize` breaks connecting
        fix: Find the reply to `initialize` by its `id`; don't take the first message that arrives for it.
        level: should
        edition: 3
        basis: advice
        note: ACP doesn't say that the reply is an agent's first message. It is that of qwen's daemon.
