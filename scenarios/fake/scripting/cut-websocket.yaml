name: Every cut of a WebSocket follows its events, and unloads the session
clause: x-scripting
rule: 5
transports: acp-ws
each:
  reset: {how: reset, end: {how: cut}}
  close: {how: close, end: {how: cut}}
  half-close: {how: half-close, end: {how: cut}}
  end: {how: end, end: {code: 1000}}
  code: {how: {code: 1011}, end: {code: 1011}}
steps:
  # The cut races with the write, so one round shows little.
  - repeat:
      times: 20
      steps:
        - connect: {as: main}
        - newSession: s
        - daemon.emit: {session: $s, type: last_words, data: {}}
        - daemon.sever: {channel: websocket, how: $how}
        - hear: last_words
        - hear: {type: end, is: $end}
        - http: {request: POST /session/$s/heartbeat, body: {}, status: 404}
  - hangUp: {}
  - daemon.open: {channel: all, count: 0}
