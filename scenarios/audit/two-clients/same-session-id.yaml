name: A client asks for the id of another's session, and leaves
clause: two-clients
rule: 4
setup:
  - assume: {that: capabilities, is: {features: {$some: session_id_override}}, or: the daemon lacks session_id_override}
  - newSession: {as: s, listen: false}
  - connect: {as: other}
  - ask:
      by: other
      acp: session/new
      body: {sessionScope: thread, sessionId: $s}
      params: {_meta: {qwen-code/sessionId: $s}}
      status: 4xx
      rpcError: {}
  - hangUp: {by: other, politely: true}
steps:
  - outlast: 100
  - ask: {rest: POST /session/$s/heartbeat, acp: _qwen/session/heartbeat, session: $s, body: {}, reply: {sessionId: $s}}
