name: The limits on sessions, prompts and connections, and the timeouts of votes and idle sessions
clause: x-differential
transports: rest
long: true
daemon: {maxSessions: 2, maxPendingPrompts: 1, maxConnections: 64, permissionTimeoutMs: 500, idleTimeoutMs: 8000}
setup:
  - connect: {as: ws, wire: acp-ws}
  - newSession: {by: ws, as: busy}
  - ask: {acp: session/new, bind: {s: sessionId, client: clientId}}
  - listen: $s
steps:
  - http: {request: POST /session, body: {}, status: 503, reply: {code: session_limit_exceeded}}
  - ask: {by: ws, acp: session/new, exactly: true, rpcError: {data: {errorKind: session_limit_exceeded}}}

  - ask: {acp: session/prompt, session: $s, headers: {x-qwen-client-id: $client}, body: {prompt: [{type: text, text: WRITE_FILE}]}}
  - hear: {type: permission_resolved, is: {data: {outcome: {outcome: cancelled}}}}
  - hear: turn_complete
  - hangUp: session

  - ask: {by: ws, as: turn, acp: session/prompt, session: $busy, body: {prompt: [{type: text, text: HANG}]}}
  - hear: {by: ws, update: agent_message_chunk}
  - ask: {acp: session/prompt, session: $busy, body: {prompt: [{type: text, text: one too many}]},
          status: 503, reply: {code: prompt_queue_full}}
  - http: {request: GET /session/$s/context, status: 404, eventually: true}
    withinMs: 180000

  - repeat:
      times: 63
      steps:
        - http: &initialize {request: POST /acp, body: {jsonrpc: "2.0", id: 0, method: initialize, params: {protocolVersion: 1}}}
  - http: {<<: *initialize, status: 503}
  - connect: {as: refused, wire: acp-ws, handshake: false}
  - ask: {by: refused, acp: initialize, params: {protocolVersion: 1}, rpcError: {code: -32603}}
  - hear: {by: refused, type: end, is: {code: 1013}}
