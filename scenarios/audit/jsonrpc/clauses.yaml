clauses:
  - id: jsonrpc
    from: acp
    rules:
      1:
        text: A request gets one response, with its own id, whether that is a string or an integer.
        breach: A request doesn't get exactly one response with its own id
        fix: >-
          Answer each request once, and copy its `id` unchanged in value and type, even if it is 0, negative, or a
          string of digits.
        harm: hang
        basis: spec
        cites: {json-rpc: "4, 5"}
      2:
        text: An id of 64 bits SHOULD come back unrounded.
        breach: A 64-bit request id doesn't come back exactly
        fix: >-
          Keep a numeric `id` as a 64-bit integer or as its raw text, and don't parse it into a floating-point number.
        harm: hang
        level: should
        basis: advice
        note: >-
          JSON-RPC wants the same id back, and ACP's schema types it as int64, but RFC 8259 allows a limit on precision.
          Only a client whose ids exceed 2⁵³ is affected: it can't match the response to its request.
      3:
        text: 'A response has `jsonrpc: "2.0"`, and either a result, or an error with an integer `code` and a `message`.'
        breach: The server's JSON-RPC response is malformed
        fix: >-
          Send only `jsonrpc: "2.0"`, `id`, and either `result` or `error`, never both, and give an error an integer
          `code` and a `message`.
        basis: spec
        cites: {json-rpc: "5, 5.1", acp/extensibility: The _meta Field}
      4:
        text: A request with an unknown method SHOULD get -32601.
        breach: An unknown method doesn't get error -32601
        fix: Answer a request for any method that you lack, with or without a leading `_`, with error -32601.
        level: should
        basis: spec
        cites: {acp/extensibility: Custom Requests, json-rpc: "5.1"}
      5:
        text: A notification gets no response, even if it fails.
        breach: The server responds to a notification
        fix: Send no response to a message that has no `id`, even if its method is unknown or fails.
        basis: spec
        cites: {json-rpc: "4.1"}
      6:
        text: A WebSocket message that isn't JSON gets -32700, with the id null.
        breach: Invalid JSON on a WebSocket doesn't get error -32700
        fix: "When a WebSocket message can't be parsed as JSON, answer with error -32700 and `id: null`."
        basis: spec
        cites: {json-rpc: "5, 5.1"}
      7:
        text: A WebSocket message that is JSON, but no request or response, gets -32600.
        breach: JSON that is no JSON-RPC message doesn't get error -32600
        fix: "When a WebSocket message parses, but is no request or response, answer with error -32600 and `id: null`."
        basis: spec
        cites: {json-rpc: "5, 5.1"}
      8:
        text: A batch on a WebSocket is answered or refused in JSON-RPC, and an empty one gets -32600.
        breach: A batch on a WebSocket gets no valid JSON-RPC answer
        fix: >-
          Answer a batch, or refuse it with a full JSON-RPC error that has `jsonrpc` and an integer `code`, and give an
          empty one -32600 and `id: null`.
        basis: spec
        cites: {json-rpc: "5, 5.1, 6", acp/transports: Custom Transports}
        note: >-
          A server need not support batches: one error response, with `jsonrpc` and an integer `code`, passes. ACP
          demands JSON-RPC's format on every transport.
      9:
        text: A request that names version 1.0 of JSON-RPC SHOULD get -32600.
        breach: A JSON-RPC 1.0 request doesn't get error -32600
        fix: Check that a request's `jsonrpc` is `"2.0"`, and answer any other with error -32600.
        level: should
        basis: advice
        note: JSON-RPC invites a server to tolerate that version, but ACP uses only 2.0.
