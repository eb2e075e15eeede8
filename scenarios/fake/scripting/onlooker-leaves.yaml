name: An onlooker that leaves cancels another client's permission request
clause: x-scripting
rule: 1
transports: rest
daemon: {}
setup:
  - newSession: s
  - connect: {as: onlooker, wire: acp-ws}
  - ask: {by: onlooker, acp: session/resume, session: $s}
  - ask: {by: onlooker, acp: _qwen/session/heartbeat, session: $s, bind: {voter: /clientId}}
  - ask: {acp: session/prompt, session: $s, body: {prompt: [{type: text, text: WRITE_FILE}]}}
  - hear: {by: onlooker, type: permission_request}
steps:
  - hangUp: {by: onlooker}
  - hear: {type: permission_resolved, is: {data: {outcome: {$exactly: {outcome: cancelled}}, voterClientId: $voter}}}
