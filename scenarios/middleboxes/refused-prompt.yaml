name: A gateway's refusal of a prompt is its response, and the next prompt works
clause: middleboxes
rule: 4
edition: 3
transports: sse
setup:
  - session: s
steps:
  - daemon.answer: {op: prompt, times: 1, with: {http: {status: 429, headers: {retry-after: "1"}, body: <h1>Not now</h1>}}}
  - call: {request: POST /session/$s/prompt, body: &prompt {prompt: [{type: text, text: SAY_HELLO}]}, status: 429, replyHeaders: {retry-after: "1"}}
  - call: {request: POST /session/$s/prompt, body: *prompt}
