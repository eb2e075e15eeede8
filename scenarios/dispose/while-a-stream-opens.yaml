name: On acp-http, dispose ends what waits for a session's stream
clause: dispose
rule: 2
edition: 3
typed: 5
transports: acp-http
each:
  prompt:
    use: {start: {as: turn, request: POST /session/$s/prompt, body: {prompt: [{type: text, text: HANG}]}}}
    end: {await: {call: turn, error: closed}}
  subscription:
    rule: 3
    typed: never
    use: {subscribe: {as: a, session: $s, live: false}}
    end: {ends: {from: a, with: [clean, error]}}
setup:
  - daemon.hold: events
  - session: s
  - $use
  - daemon.saw: events
steps:
  - dispose
  - $end
