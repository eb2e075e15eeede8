name: Aborting a prompt that has failed cancels nothing
clause: abort-prompt
rule: 1
edition: 3
transports: acp
each:
  failed-turn: {answers: 0}
  refused-post: {transports: acp-http, answers: 1}
setup:
  - session: s
  - daemon.answer: {op: prompt, times: $answers, with: {http: {status: 429}}}
  - start: {as: turn, request: POST /session/$s/prompt, body: {prompt: [{type: text, text: MODEL_FAIL}]}}
  - daemon.saw: prompt
  - await: {call: turn, status: any, error: any}
steps:
  - abort: turn
  - call: any
  - daemon.saw: {op: cancel, times: 0}
