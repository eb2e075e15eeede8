name: Nothing follows the answer of a turn that is cancelled while the model speaks
clause: agent-turn
rule: 5
edition: 3
transports: acp
setup:
  - newSession: s
  - ask: {acp: session/prompt, session: $s, as: turn, params: {prompt: [{type: text, text: Count to 2000 and use no tools. HANG}]}}
  - hear: {update: agent_message_chunk, unless: {$oneOf: [to: session/prompt, type: permission_request]}, or: the model didn't start to count}
  - ask: {acp: session/cancel, session: $s, notify: true}
  - hear: {to: session/prompt, where: {data: {stopReason: cancelled}}, unless: {to: session/prompt}, or: the turn didn't end as cancelled}
steps:
  - outlast: 100
  # Over HTTP, this reply has another stream than the updates, so only the wait lets a late one show.
  - ask: {acp: _audit/fence, rpcError: {}}
  - heard:
      where: {update: {$oneOf: [agent_message_chunk, agent_thought_chunk, tool_call, tool_call_update]}}
      after: {to: session/prompt}
      count: 0
