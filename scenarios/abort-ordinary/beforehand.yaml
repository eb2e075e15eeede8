name: A call that was aborted beforehand is never sent
clause: abort-ordinary
rule: 4
each:
  ordinary: {op: create-agent, request: POST /workspace/agents, body: {name: a-$unique, description: A probe, systemPrompt: Answer briefly and stop., scope: workspace}}
  prompt: {op: prompt, request: POST /session/$s/prompt, body: {prompt: [{type: text, text: SAY_HELLO}]}}
  # A transport may send this one as a notification, on another path.
  cancel: {op: cancel, request: POST /session/$s/cancel, body: null}
  close: {op: close-session, request: DELETE /session/$s, body: null, edition: 3}
steps:
  - session: s
  - call: {request: $request, body: $body, aborted: true, error: aborted}
  - call: any
  - daemon.saw: {op: $op, times: 0}
