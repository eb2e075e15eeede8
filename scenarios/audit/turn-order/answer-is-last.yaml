name: Nothing of a turn follows its answer
clause: turn-order
rule: 1
transports: acp
each:
  finished: {keyword: SAY_HELLO}
  failed: {keyword: MODEL_FAIL}
setup:
  - newSession: s
  - ask: {acp: session/prompt, session: $s, as: turn, params: {prompt: [{type: text, text: Say hello and use no tools. $keyword}]}}
  - hear: {to: session/prompt, unless: {type: permission_request}, or: the model used a tool}
steps:
  - outlast: 100
  # Over HTTP, this reply has another stream than the updates, so only the wait lets a late one show.
  - ask: {acp: _audit/fence, rpcError: {}}
  - heard:
      where: {update: {$oneOf: [agent_message_chunk, agent_thought_chunk, tool_call, tool_call_update]}}
      after: {to: session/prompt}
      count: 0
