name: A timeout gives its own error for a prompt, and while the first call connects
clause: fetch-timeout
rule: 4
transports: acp
edition: 3
each:
  prompt: {held: prompt, sessions: 1, request: POST /session/$s/prompt, body: {prompt: [{type: text, text: SAY_HELLO}]}}
  connecting: {held: initialize, sessions: 0, request: any, body: null}
setup:
  - repeat: {times: $sessions, steps: [session: s]}
  # On a slow machine, the time may be up before the request is sent.
  - daemon.hold: {op: $held, optional: true}
steps:
  - call: {request: $request, body: $body, timeoutMs: 50, error: [timeout, aborted], notBeforeMs: 40}
