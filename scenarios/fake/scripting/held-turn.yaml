name: A turn's end waits behind its held reply
clause: x-scripting
rule: 3
transports: acp-ws
setup:
  - newSession: s
steps:
  - daemon.hold: {op: prompt, times: 1}
  - ask: {as: turn, acp: session/prompt, session: $s, body: {prompt: [{type: text, text: hi}]}}
  - repeat: {times: 3, steps: [hear: session_update]}
  - daemon.emit: {session: $s, type: note, data: {}}
  - daemon.release: prompt
  - answer: {to: turn, reply: {stopReason: end_turn}}
  - hear: turn_complete
  - heard: {after: {to: _qwen/session/heartbeat}, collect: {types: /type}}
  - check: {that: types, is: [session_update, session_update, session_update, note, reply, turn_complete]}
