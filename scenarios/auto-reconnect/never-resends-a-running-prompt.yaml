name: The wrapper doesn't resend a prompt whose turn is running when the connection dies
clause: auto-reconnect
rule: 4
edition: 3
daemon: {blockingPrompts: true}
pageLimit: {rest: resends}
setup:
  - transport: {via: auto-reconnect}
  - session: s
  - start: {as: turn, request: POST /session/$s/prompt, body: {prompt: [{type: text, text: HANG}]}}
  - daemon.saw: prompt
  # A later round trip, so that the prompt is past its 202.
  - call: any
  - daemon.restart
  - await: {call: turn, status: any, error: any}
  - call: {request: any, status: any, error: any}
steps:
  - daemon.saw: {op: prompt, times: 1}
