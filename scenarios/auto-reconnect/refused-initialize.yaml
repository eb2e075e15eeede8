name: If initialize is refused after a drop, the wrapper uses REST
clause: auto-reconnect
rule: 1
edition: 3
transports: acp
setup:
  # The wrapper acts on a closed error, so the plain transport must be seen to give one.
  - daemon.hold: {op: get-agent, times: 1}
  - start: {as: plain, request: GET /workspace/agents/plain}
  - daemon.saw: get-agent
  - daemon.restart
  - await: {call: plain, error: closed}
  - dispose
  - transport: {type: rest}
  - transport: {via: auto-reconnect}
  - daemon.hold: {op: get-agent, times: 1}
  - start: {as: dropped, request: GET /workspace/agents/dropped}
  - daemon.saw: {op: get-agent, atLeast: 2}
steps:
  - daemon.answer: {op: initialize, with: {error: {}}}
  - daemon.restart
  - await: {call: dropped, status: any, error: any}
  - call: any
  - daemon.saw: {op: $anyOp, wire: rest}
