name: When the stream on which a reply is due can't be opened, the call fails
clause: closed-fan-out
rule: 10
typed: 8
transports: acp-http
each:
  connection: {stream: connection-stream, request: any, body: null, session: 0}
  session: {stream: events, request: POST /session/$s/prompt, body: {prompt: [{type: text, text: SAY_HELLO}]}, session: 1}
setup:
  - daemon.answer: {op: $stream, with: {http: {status: 500}}}
  - repeat: {times: $session, steps: [session: s]}
steps:
  - call: {request: $request, body: $body, status: 5xx, error: any}
