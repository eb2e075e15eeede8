name: The wrapper works again after each of a dozen drops
clause: auto-reconnect
rule: 10
transports: acp
long: true
setup:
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
