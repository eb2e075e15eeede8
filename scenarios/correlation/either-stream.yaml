name: A reply reaches its caller on the stream that it doesn't usually take
clause: correlation
rule: 5
typed: never
transports: acp-http
each:
  prompt-on-connection: {op: prompt, to: connection-stream, request: POST /session/$s/prompt, body: {prompt: [{type: text, text: SAY_HELLO}]}}
  ordinary-on-session: {op: context, to: session-stream, request: GET /session/$s/context, body: null}
setup:
  - session: s
  - subscribe: {as: a, session: $s}
steps:
  - daemon.reroute: {op: $op, to: $to}
  - call: {request: $request, body: $body, status: 2xx}
