name: When the connection dies, a call that still waits for its 202 fails with the closed error
clause: closed-fan-out
rule: 1
edition: 3
typed: 8
transports: acp-http
setup:
  - session: s
  - daemon.hold: {op: prompt, stage: ack}
  - start: {as: turn, request: POST /session/$s/prompt, body: {prompt: [{type: text, text: HANG}]}}
  - daemon.saw: prompt
steps:
  - daemon.reach: refuse
  - daemon.sever: reset
  - await: {call: turn, error: closed}
