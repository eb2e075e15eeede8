name: A positive timeout ends a call that gets no answer
clause: fetch-timeout
rule: {rest: 2, acp: 1}
each:
  ordinary: {op: $anyOp, stage: reply, request: any, body: null}
  prompt: {op: prompt, stage: reply, request: POST /session/$s/prompt, body: {prompt: [{type: text, text: SAY_HELLO}]}}
  silent-body: {transports: rest, op: $anyOp, stage: body, request: any, body: null}
  no-202: {transports: acp-http, op: prompt, stage: ack, request: POST /session/$s/prompt, body: {prompt: [{type: text, text: HANG}]}}
steps:
  - session: s
  # On a slow machine, the time may be up before the request is sent.
  - daemon.hold: {op: $op, stage: $stage, optional: true}
  - call: {request: $request, body: $body, timeoutMs: 50, error: any, notBeforeMs: 40}
