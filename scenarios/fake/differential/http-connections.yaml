name: An `acp-http` connection has one stream, and ends with a DELETE
clause: x-differential
daemon: {}
transports: acp-http
setup:
  - newSession: s
steps:
  - http: {request: DELETE /acp, headers: {acp-connection-id: unknown}, status: 202}

  - listen: {as: second}
  - hear: {type: end, stream: connection, is: {how: clean}}

  # REST's header for the client id is ignored.
  - ask: {as: beat, acp: _qwen/session/heartbeat, session: $s, headers: {x-qwen-client-id: unknown}}
  - hear: {type: reply, stream: second, is: {data: {sessionId: $s}}}

  # DELETE ends the streams and cancels the turn, with no reply.
  - ask: {as: turn, acp: session/prompt, session: $s, body: {prompt: [{type: text, text: HANG}]}}
  - hear: {update: agent_message_chunk}
  - connect: {as: watcher, wire: rest}
  - listen: {by: watcher, session: $s}
  - hangUp: {politely: true, status: 202}
  - hear: {type: end, stream: session}
  - hear: {type: end, stream: second}
  - heard: {to: session/prompt, count: 0}
  - hear: {by: watcher, type: turn_complete, is: {data: {stopReason: cancelled}}}
  - ask: {acp: session/new, exactly: true, rpcError: {code: -32600}}
