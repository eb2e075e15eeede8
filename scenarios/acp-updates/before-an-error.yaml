name: The updates of a turn that fails reach the callback before its error does
clause: acp-updates
rule: 2
edition: 3
typed: only
transports: acp
setup:
  - session: s
  - subscribe: {as: a, session: $s}
  - daemon.hold: prompt
  - start: {as: turn, request: session/prompt, body: {sessionId: $s, prompt: [{type: text, text: MODEL_FAIL}]}}
  - daemon.saw: prompt
steps:
  - daemon.emit: {session: $s, count: 20}
  - daemon.emit: {session: $s, notes: last}
  - daemon.release: prompt
  - await: {call: turn, error: any, afterNote: last}
