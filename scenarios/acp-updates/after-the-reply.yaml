name: An update that follows the reply to its prompt reaches the callback, however the turn ended
clause: acp-updates
rule: 6
typed: only
transports: acp
each:
  finished: {text: SAY_HELLO}
  failed: {text: MODEL_FAIL}
setup:
  - session: s
  - subscribe: {as: a, session: $s}
  - call: {request: session/prompt, body: {sessionId: $s, prompt: [{type: text, text: $text}]}, status: any, error: any}
steps:
  - daemon.emit: {session: $s, notes: late}
  - receive: {from: a, notes: late}
