name: The wrapper works again after each of a dozen drops
clause: auto-reconnect
rule: 10
transports: acp
long: true
setup:
  # The wrapper acts on a closed error, so the plain transport must be seen to give one.
  - daemon.hold: {op: get-agent, times: 1}
  - start: {as: plain, request: GET /workspace/agents/plain}
  - daemon.saw: get-agent
  - daemon.restart
  - await: {call: plain, error: closed}
  - dispose
  - transport: {via: auto-reconnect}
  - call: any
steps:
  - repeat:
      times: 12
      steps:
        - outlast: 1000
        - daemon.restart
        - call: {request: any, status: 2xx, eventually: true}
          withinMs: 10000
