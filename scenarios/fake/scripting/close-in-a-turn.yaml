name: Only its own connection can close a session during an ACP turn
clause: x-scripting
rule: 1
transports: acp
daemon: {}
setup:
  - newSession: s
  - connect: {as: other}
  - ask: {by: other, acp: session/resume, session: $s}
  - ask: {as: turn, acp: session/prompt, session: $s, body: {prompt: [{type: text, text: HANG}]}}
  - hear: {update: agent_message_chunk}
steps:
  - http: {request: DELETE /session/$s, status: 409, replyHeaders: {Retry-After: 5}}
  - ask: {by: other, acp: session/close, session: $s, rpcError: {data: {errorKind: session_archiving}}}
  - ask: {acp: session/close, session: $s, reply: {$exactly: {}}}
