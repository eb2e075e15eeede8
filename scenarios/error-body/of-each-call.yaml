name: An error has its message and fields, whichever call it answers
clause: error-body
rule: 2
edition: 3
each:
  prompt: {op: prompt, request: POST /session/$s/prompt, body: {prompt: [{type: text, text: SAY_HELLO}]}}
  # A success would have no body.
  close: {op: close-session, request: DELETE /session/$s, body: null}
setup:
  - session: s
steps:
  - daemon.answer:
      op: $op
      with: {error: {status: 409, body: &flat {error: Not now, code: busy}, rpc: {code: -32602, message: Not now, data: {code: busy}}}}
  - call: {request: $request, body: $body, status: any, reply: *flat}
