name: The client's prompt outlasts a gateway's refusal of its first stream
clause: client-prompt
rule: 7
edition: 3
transports: rest
setup:
  - session: s
  - daemon.answer: {op: events, times: 1, with: {http: {status: 502}}}
steps:
  - prompt: {as: turn, session: $s, text: SAY_HELLO}
  - await: {call: turn, reply: {stopReason: end_turn}}
    withinMs: 10000
