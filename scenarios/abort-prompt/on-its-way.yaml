name: A prompt that is aborted before it has arrived leaves no turn running
clause: abort-prompt
rule: 4
transports: acp-http
each:
  slow-upload: {late: {op: prompt, direction: request, ms: 800}}
  slow-stream: {late: {op: events, direction: response, ms: 800}}
setup:
  - daemon.delay: $late
  - session: s
  - start: {as: turn, request: POST /session/$s/prompt, body: {prompt: [{type: text, text: HANG}]}}
  - outlast: 100
steps:
  - abort: turn
  - await: {call: turn, error: aborted}
  # By now the prompt has arrived, unless the transport has withdrawn it.
  - outlast: 700
  - bystander: {request: GET /session/$s/status, verifies: true, eventually: true, reply: {hasActivePrompt: false}}
