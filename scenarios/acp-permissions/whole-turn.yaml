name: A turn that asks for permission goes on once the handler has answered
clause: acp-permissions
rule: 2
typed: only
transports: acp
setup:
  - session: s
  - subscribe: {as: a, session: $s}
  - start: {as: turn, request: session/prompt, body: {sessionId: $s, prompt: [{type: text, text: Create the file $unique.txt. WRITE_FILE}]}}
steps:
  - next: {from: a, containing: proceed_once, bind: {request: /data/requestId}}
  - pending: turn
  - respond: {to: $request, with: {outcome: {outcome: selected, optionId: cancel}}}
  - await: {call: turn, reply: {stopReason: {$type: string}}}
