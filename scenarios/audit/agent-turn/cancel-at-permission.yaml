name: A turn is cancelled while it waits for permission
clause: agent-turn
each:
  stop-reason: {rule: 4, transports: acp, judge: {heard: {to: session/prompt, each: {message: {result: {stopReason: cancelled}}}}}}
  # The fence must share a stream with the updates.
  nothing-after:
    rule: 5
    transports: acp-ws
    judge:
      heard:
        where: {update: {$oneOf: [agent_message_chunk, agent_thought_chunk, tool_call, tool_call_update]}}
        after: {to: session/prompt}
        count: 0
setup:
  - newSession: {as: s, asking: true}
  - ask: {acp: session/prompt, session: $s, as: turn, params: {prompt: [{type: text, text: Create the file $unique.txt. WRITE_FILE}]}}
  - hear: {type: permission_request, bind: {request: /message/id}, unless: {to: session/prompt}, or: the model asked for no permission}
steps:
  - ask: {acp: session/cancel, session: $s, notify: true}
  - post: {session: $s, message: {jsonrpc: "2.0", id: $request, result: {outcome: {outcome: cancelled}}}}
  - hear: {to: session/prompt}
  - outlast: 50
  - ask: {acp: _audit/fence, rpcError: {}}
    when: acp-ws
  - $judge
