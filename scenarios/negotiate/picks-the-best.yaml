name: Negotiation picks the best transport that the daemon advertises
clause: negotiate
rule: 1
daemon: {transports: $advertised}
each:
  all-three: {transports: acp-ws, advertised: [rest+sse, acp-http+sse, acp-ws]}
  best-in-the-middle: {transports: acp-ws, advertised: [acp-http+sse, acp-ws, rest+sse]}
  no-websocket: {transports: acp-http, advertised: [rest+sse, acp-http+sse], rule: 3}
  only-rest: {transports: rest, advertised: [rest+sse], rule: 3}
  unknown-names: {transports: rest, advertised: [quic, acp-ws-next, rest+sse], rule: 8}
  empty: {transports: rest, advertised: [], rule: 8}
  missing: {transports: rest, advertised: null, rule: 8}
  published-acp-http: {transports: acp-http, advertised: [rest, acp-http], rule: 4}
  published-rest: {transports: rest, advertised: [rest], rule: 4}
steps:
  - transport: {via: negotiate, type: rest}
  - state: {type: $transport}
  - call: any
  - daemon.saw: {op: $anyOp, wire: $transport}
