name: On REST, a turn runs while its 202 is held
clause: x-scripting
rule: 3
transports: rest
setup:
  - newSession: s
steps:
  - daemon.hold: {op: prompt, times: 1}
  - start: {as: turn, request: POST /session/$s/prompt, body: {prompt: [{type: text, text: hi}]}}
  - hear: turn_complete
  - pending: turn
  - daemon.release: prompt
  - await: {call: turn, status: 202}
