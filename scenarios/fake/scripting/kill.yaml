name: The agent's death ends every session, as each wire tells it
clause: x-scripting
rule: 5
transports: rest
setup:
  - newSession: {as: s, listen: false}
  - ask: {acp: session/prompt, session: $s, body: {prompt: [{type: text, text: HANG}]}}
  - ask: {acp: session/prompt, session: $s, body: {prompt: [{type: text, text: queued}]}}
  - listen: {session: $s}
  - connect: {as: idle, wire: acp-http}
  - newSession: {by: idle, as: unprompted}
  - connect: {as: voter, wire: acp-ws}
  - newSession: {by: voter, as: waiting}
  - ask: {by: voter, as: turn, acp: session/prompt, session: $waiting, body: {prompt: [{type: text, text: WRITE_FILE}]}}
  - hear: {by: voter, type: permission_request}
steps:
  - daemon.kill

  - hear: {type: session_died, is: {data: {reason: channel_closed}}}
  - hear: {type: end, is: {how: clean, midFrame: false}}
  - heard: {after: {retry: 3000}, collect: {types: /type}}
  - check:
      that: types
      is: [prompt_cancelled, turn_error, pending_prompt_started, turn_error, pending_prompt_completed, session_died, end]
  - http: {request: POST /session/$s/heartbeat, body: {}, status: 404}
  - http: {request: POST /session/$s/load, body: {}, status: 200}

  - hear: {by: idle, stream: session, type: end, is: {how: clean}}
  - http: {request: POST /session/$unprompted/load, body: {}, status: 404}

  - answer: {to: turn, rpcError: {code: -32603}}
  - hear: {by: voter, type: session_died, after: {to: session/prompt}}
  - ask: {by: voter, acp: session/load, session: $waiting, reply: {$type: object}}
