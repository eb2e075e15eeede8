name: A turn comes on the stream of its session
clause: http-transport
rule: 14
transports: acp-http
setup:
  - newSession: {as: idle, listen: false}
  - listen: {session: $idle, as: idle}
  - newSession: s
  - ask: {acp: session/prompt, session: $s, as: turn, params: {prompt: [{type: text, text: Say hello and use no tools. SAY_HELLO}]}}
  - hear: {to: session/prompt, where: {data: {}}, unless: {$oneOf: [to: session/prompt, type: permission_request]}, or: the model used a tool}
steps:
  - heard: {where: {$oneOf: [{to: session/prompt}, {type: session_update, data: {sessionId: $s}}]}, each: {stream: session}}
