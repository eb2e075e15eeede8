name: On ACP, a prompt that is just starting opens no socket after dispose
clause: dispose
rule: 4
edition: 3
transports: acp
steps:
  # The fault is a race, so one round can miss it.
  - repeat:
      times: 5
      steps:
        - transport: {type: $transport}
        - session: s
        - start: {as: late$i, request: POST /session/$s/prompt, body: {prompt: [{type: text, text: HANG}]}}
        - dispose
  - outlast: 100
  - daemon.open: {channel: websocket, count: 0}
  - daemon.open: {channel: connection-stream, count: 0}
  - daemon.open: {channel: session-stream, count: 0}
