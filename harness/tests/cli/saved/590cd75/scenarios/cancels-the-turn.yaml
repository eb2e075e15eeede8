name: Aborting a prompt rejects it, and sends one cancel
clause: abort-prompt
transports: acp
each:
  running: {hold: {op: prompt, times: 0}}
  reply-held: {hold: prompt}
  before-the-202: {transports: acp-http, hold: {op: prompt, stage: ack}}
setup:
  - session: s
  - daemon.hold: $hold
  - start: {as: turn, request: POST /session/$s/prompt, body: {prompt: [{type: text, text: HANG}]}}
  - daemon.saw: {op: prompt, session: $s}
steps:
  - abort: turn
  - await: {call: turn, error: aborted}
  - daemon.saw: {op: cancel, session: $s, times: 1}
