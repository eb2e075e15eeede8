name: A cookie that comes after initialize is returned too
clause: acp-transport
rule: 3
edition: 3
typed: never
transports: acp-http
setup:
  - call: any
  - daemon.answer: {op: get-agent, with: {http: {status: 429, headers: {set-cookie: route=two; Path=/}}}}
  - call: {request: GET /workspace/agents/first, status: any, error: any}
  - call: any
steps:
  - daemon.saw: {op: $anyOp, headers: {cookie: {$contains: route=two}}}
