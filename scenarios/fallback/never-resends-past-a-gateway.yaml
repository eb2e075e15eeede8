name: A write that a gateway answers with an error is not sent again
clause: fallback
rule: 2
edition: 2
transports: sse
each:
  too-many: {status: 429}
  bad-gateway: {status: 502}
  gateway-timeout: {status: 504}
  unavailable: {status: 503, edition: 3}
setup:
  - session: s
  - daemon.answer: {op: prompt, times: 1, with: {http: {status: $status, headers: {retry-after: "0"}}}}
  - call: {request: POST /session/$s/prompt, body: {prompt: [{type: text, text: SAY_HELLO}]}, status: any, error: any}
steps:
  - daemon.saw: {op: prompt, times: 1}
