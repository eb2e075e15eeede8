clauses:
  - id: jsonrpc
    from: acp
    rules:
      1:
        text: A request gets one response, with its own id, whether that is a string or an integer.
        basis: spec
        cites: {json-rpc: "4, 5"}
      2:
        text: An id of 64 bits SHOULD come back unrounded.
        level: should
        basis: advice
        note: >-
          JSON-RPC wants the same id back, and ACP's schema types it as int64, but RFC 8259 allows a limit on precision.
          Only a client whose ids exceed 2⁵³ is affected: it can't match the response to its request.
      3:
        text: 'A response has `jsonrpc: "2.0"`, and either a result, or an error with an integer `code` and a `message`.'
        basis: spec
        cites: {json-rpc: "5, 5.1", acp/extensibility: The _meta Field}
      4:
        text: A request with an unknown method SHOULD get -32601.
        level: should
        basis: spec
        cites: {acp/extensibility: Custom Requests, json-rpc: "5.1"}
      5:
        text: A notification gets no response, even if it fails.
        basis: spec
        cites: {json-rpc: "4.1"}
      6:
        text: A WebSocket message that isn't JSON gets -32700, with the id null.
        basis: spec
        cites: {json-rpc: "5, 5.1"}
      7:
        text: A WebSocket message that is JSON, but no request or response, gets -32600.
        basis: spec
        cites: {json-rpc: "5, 5.1"}
      8:
        text: A batch on a WebSocket is answered or refused in JSON-RPC, and an empty one gets -32600.
        basis: spec
        cites: {json-rpc: "5, 5.1, 6", acp/transports: Custom Transports}
        note: >-
          A server need not support batches: one error response, with `jsonrpc` and an integer `code`, passes. ACP
          demands JSON-RPC's format on every transport.
      9:
        text: A request that names version 1.0 of JSON-RPC SHOULD get -32600.
        level: should
        basis: advice
        note: JSON-RPC invites a server to tolerate that version, but ACP uses only 2.0.
