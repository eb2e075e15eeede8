name: REST's clients share a session, which has at most 64 streams
clause: x-differential
daemon: {}
transports: rest
steps:
  - http: {request: GET /health, reply: {status: ok}}
  - http: {request: GET /capabilities, reply: {workspaceCwd: $workspace}}
  - http: {request: POST /session, body: {}, reply: {attached: false}, bind: {s: sessionId, client: clientId}}
  - http: {request: POST /session, body: {sessionScope: single}, reply: {attached: true, sessionId: $s, clientId: {$not: $client}}}
  - http: {request: POST /session, body: {sessionScope: thread}, reply: {attached: false, sessionId: {$not: $s}}}
  - http: {request: POST /session, body: {}, headers: {x-qwen-client-id: $client}, reply: {sessionId: $s, clientId: $client}}
  - http: {request: POST /session/$s/shell, body: {command: "true"}, status: 403}
  - repeat:
      times: 64
      steps:
        - listen: {session: $s, as: stream-$i}
  - listen: {session: $s, as: one-too-many, status: 429, reply: {code: subscriber_limit_exceeded}}
