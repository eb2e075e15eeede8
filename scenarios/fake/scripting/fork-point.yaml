name: A fork stops at its checkpoint only on REST
clause: x-scripting
rule: 1
transports: acp
daemon: {}
setup:
  - newSession: s
  - ask: {acp: session/prompt, session: $s, body: {prompt: [{type: text, text: first-turn}]}, bind: {point: checkpointUuid}}
  - ask: {acp: session/prompt, session: $s, body: {prompt: [{type: text, text: second-turn}]}}
steps:
  - http: {request: POST /session/$s/branch, body: {atRecordId: other}, status: 409}
  - http: {request: POST /session/$s/branch, body: {atRecordId: $point}, bind: {overRest: /sessionId}}
  - ask: {acp: session/fork, session: $s, params: {atRecordId: $point}, bind: {overAcp: /sessionId}}
  - http:
      request: POST /session/$overRest/load
      body: {}
      reply: {$allOf: [$contains: first-turn, $not: {$contains: second-turn}]}
  - http:
      request: POST /session/$overAcp/load
      body: {}
      reply: {$allOf: [$contains: first-turn, $contains: second-turn]}
