name: Sessions are listed in pages until they are deleted
clause: x-scripting
rule: 1
transports: rest
daemon: {}
setup:
  - newSession: {as: first, listen: false}
  - http: {request: POST /session/$first/prompt, body: &hello {prompt: [{type: text, text: hello}]}}
  - newSession: {as: second, listen: false}
  - http: {request: POST /session/$second/prompt, body: *hello}
  - newSession: {as: third, listen: false}
  - http: {request: POST /session/$third/prompt, body: *hello}
steps:
  - http:
      request: GET /workspace/%2Fworkspace/sessions?size=2
      reply: {sessions: [sessionId: $third, sessionId: $second]}
      bind: {cursor: /nextCursor}
  - http:
      request: GET /workspace/%2Fworkspace/sessions?size=2&cursor=$cursor
      reply: {sessions: [sessionId: $first], nextCursor: {$absent: true}}
  - http:
      request: POST /sessions/delete
      body: {sessionIds: [$second, x]}
      reply: {$exactly: {removed: [$second], notFound: [x], errors: []}}
  - http:
      request: GET /workspace/%2Fworkspace/sessions
      reply: {sessions: [sessionId: $third, sessionId: $first], nextCursor: {$absent: true}}
