name: When the daemon has forgotten the connection, a prompt fails with the closed error
clause: closed-fan-out
rule: 7
edition: 3
typed: never
transports: acp-http
setup:
  - session: s
  # A transport that has noticed by itself may connect anew, and would then be told that the session isn't its own.
  - daemon.answer: {op: initialize, optional: true, with: {drop: reset}}
steps:
  - daemon.forget
  # The 404 may come for the session's stream, and not for the POST.
  - call: {request: POST /session/$s/prompt, body: {prompt: [{type: text, text: SAY_HELLO}]}, error: closed}
