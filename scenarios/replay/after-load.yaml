name: After session/load, the daemon's history and replay_complete pass through
clause: replay
transports: acp
each:
  no-cursor: {cursor: null}
  despite-a-cursor: {transports: acp-http, cursor: $last}
setup:
  - session: s
  - subscribe: {as: first, session: $s}
  - call: {request: POST /session/$s/prompt, body: {prompt: [{type: text, text: SAY_HELLO}]}}
  - next: {from: first, containing: end_turn}
    when: acp-ws
  - next: {from: first, containing: end_turn, bind: {last: /id}}
    when: acp-http
  - transport: {}
  - call: {request: POST /session/$s/load, body: {}}
steps:
  - subscribe: {as: a, session: $s, lastEventId: $cursor}
  - next: {from: a, containing: "Hello, world."}
  - next: {from: a, containing: replay_complete}
