name: Neither a timeout nor a refused subscription rebuilds anything
clause: auto-reconnect
rule: 1
edition: 3
each:
  timeout:
    transports: acp
    cause: {start: {as: slow, request: GET /workspace/agents/slow, timeoutMs: 50}}
    effect: {await: {call: slow, error: any}}
  refused-subscription:
    transports: acp-http
    cause: {subscribe: {as: a, session: $unique, live: false}}
    effect: {ends: {from: a, with: [clean, error]}}
setup:
  - transport: {via: auto-reconnect}
  - call: any
  - daemon.hold: {op: get-agent, optional: true}
  - $cause
  - $effect
  - call: any
steps:
  - daemon.saw: {op: $anyOp, wire: $transport, times: 2}
  - daemon.saw: {op: initialize, times: 1}
