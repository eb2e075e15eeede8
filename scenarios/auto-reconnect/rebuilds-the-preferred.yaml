name: After a closed error, the wrapper rebuilds the preferred transport once, however many callers failed
clause: auto-reconnect
rule: 9
transports: acp
setup:
  # The wrapper acts on a closed error, so the plain transport must be seen to give one.
  - daemon.hold: {op: get-agent, times: 1}
  - start: {as: plain, request: GET /workspace/agents/plain}
  - daemon.saw: get-agent
  - state: {type: $transport}
  - daemon.restart
  - await: {call: plain, error: closed}
  - dispose
  - transport: {via: auto-reconnect}
  - daemon.hold: {op: get-agent, times: 3}
  - repeat: {times: 3, steps: [start: {as: c$i, request: GET /workspace/agents/a$i}]}
  - daemon.saw: {op: get-agent, atLeast: 4}
steps:
  - daemon.restart
  - repeat: {times: 3, steps: [await: {call: c$i, status: any, error: any}]}
  - repeat: {times: 3, steps: [start: {as: c$i, request: any}]}
  - repeat: {times: 3, steps: [await: c$i]}
  - state: {type: $transport}
  - daemon.saw: {op: $anyOp, wire: $transport, times: 3}
  - daemon.saw: {op: initialize, times: 3}
