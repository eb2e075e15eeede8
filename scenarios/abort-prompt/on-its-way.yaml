name: A prompt that is aborted before it has arrived leaves no turn running
clause: abort-prompt
rule: 4
transports: acp-http
# On a busy machine, the first `outlast` may take a second longer. The abort must still come before the delay ends.
each:
  slow-upload: {late: {op: prompt, direction: request, ms: 2000}}
  slow-stream: {late: {op: events, direction: response, ms: 2000}}
setup:
  - daemon.delay: $late
  - session: s
  - start: {as: turn, request: POST /session/$s/prompt, body: {prompt: [{type: text, text: HANG}]}}
  - outlast: 100
steps:
  - abort: turn
  - await: {call: turn, error: aborted}
  # Well before this is over, the prompt has arrived, unless the transport has withdrawn it.
  - outlast: 2500
  - bystander: {request: GET /session/$s/status, verifies: true, eventually: true, reply: {hasActivePrompt: false}}
