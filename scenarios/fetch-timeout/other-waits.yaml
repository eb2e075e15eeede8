name: The timeout also runs while a server is silent, and while a prompt waits for its stream
clause: fetch-timeout
rule: {rest: 2, acp: 1}
edition: 3
timerMs: 100
each:
  silent-server: {stall: {daemon.reach: stall}, sessions: 0, request: any, body: null}
  session-stream:
    transports: acp-http
    # On a slow machine, the time may be up before the stream is asked for.
    stall: {daemon.hold: {op: events, optional: true}}
    sessions: 1
    request: POST /session/$s/prompt
    body: {prompt: [{type: text, text: HANG}]}
steps:
  - $stall
  - repeat: {times: $sessions, steps: [session: s]}
  - call: {request: $request, body: $body, timeoutMs: $timer, error: any, notBeforeMs: 40}
