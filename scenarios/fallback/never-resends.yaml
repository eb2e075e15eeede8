name: A request that the daemon has read is never sent a second time
clause: fallback
rule: 2
each:
  prompt-dropped: {pageLimit: {rest: resends}, op: prompt, request: POST /session/$s/prompt, body: {prompt: [{type: text, text: SAY_HELLO}]}, with: {drop: reset}}
  create-cut: {pageLimit: {rest: resends}, op: create-agent, request: POST /workspace/agents, body: {name: a-$unique, description: A probe, systemPrompt: Answer briefly and stop., scope: workspace}, with: {drop: close}}
  unavailable:
    op: create-agent
    request: POST /workspace/agents
    body: {name: a-$unique, description: A probe, systemPrompt: Answer briefly and stop., scope: workspace}
    with: {error: {status: 503, rpc: {code: -32603, message: Busy, data: {httpStatus: 503}}}}
  read-dropped: {transports: acp, op: context, request: GET /session/$s/context, body: null, with: {drop: reset}, rule: 4}
  read-unavailable:
    rule: 4
    op: context
    request: GET /session/$s/context
    body: null
    with: {error: {status: 503, rpc: {code: -32603, message: Busy, data: {httpStatus: 503}}}}
  cancel-dropped: {pageLimit: {rest: resends}, op: cancel, request: POST /session/$s/cancel, body: null, with: {drop: reset}, edition: 3}
  close-dropped: {pageLimit: {rest: resends}, op: close-session, request: DELETE /session/$s, body: null, with: {drop: reset}, edition: 3}
setup:
  - session: s
  - daemon.answer: {op: $op, with: $with, times: 1}
  - call: {request: $request, body: $body, status: any, error: any}
  - call: {request: any, status: any, error: any}
steps:
  - daemon.saw: {op: $op, times: 1}
