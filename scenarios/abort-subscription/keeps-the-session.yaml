name: The session is still the transport's own when the daemon's grace for a closed stream is over
clause: abort-subscription
rule: 4
transports: acp-http
each:
  abort: {end: {abort: a}}
  leave: {end: {leave: a}, rule: 5}
setup:
  - session: s
  - subscribe: {as: a, session: $s}
steps:
  - $end
  - call: any
  - daemon.lapse
  - call: {request: POST /session/$s/prompt, body: {prompt: [{type: text, text: SAY_HELLO}]}, status: 2xx}
