name: Negotiation picks the best transport that the daemon advertises
clause: negotiate
daemon: {transports: $advertised}
each:
  all-three: {transports: acp-ws, advertised: [rest+sse, acp-http+sse, acp-ws]}
  best-in-the-middle: {transports: acp-ws, advertised: [acp-http+sse, acp-ws, rest+sse]}
  no-websocket: {transports: acp-http, advertised: [rest+sse, acp-http+sse]}
  only-rest: {transports: rest, advertised: [rest+sse]}
  unknown-names: {transports: rest, advertised: [quic, acp-ws-next, rest+sse]}
  empty: {transports: rest, advertised: []}
  missing: {transports: rest, advertised: null}
  published-acp-http: {transports: acp-http, advertised: [rest, acp-http], level: should}
  published-rest: {transports: rest, advertised: [rest], level: should}
steps:
  - transport: {via: negotiate, type: rest}
  - state: {type: $transport}
  - call: GET /workspace/agents
  - daemon.saw: {op: list-agents, wire: $transport}
