# The faults of server.ts, which are all in the transport of @agentclientprotocol/sdk 2.12.1.
version: 1
edition: 3
known:
  - reason: A request before `initialize` closes the WebSocket, and gets no response
    outcome: warn
    cases: agent-initialize/too-early/acp-ws
  - reason: A batch gives 400, and not 501
    outcome: warn
    cases: http-transport/batch/acp-http
  - reason: A stream opens for a session that doesn't exist
    outcome: warn
    cases: http-transport/refused-get.unknown-session/acp-http
  - reason: An id above 2^53 comes back rounded
    outcome: warn
    cases: [jsonrpc/id.64-bits/acp-http, jsonrpc/id.64-bits/acp-ws]
