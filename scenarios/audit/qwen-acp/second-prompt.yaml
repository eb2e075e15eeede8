name: A second prompt ends the first
clause: qwen-acp
rule: 8
transports: acp
setup:
  - newSession: s
  - ask: {acp: session/prompt, session: $s, id: first, as: first, params: {prompt: [{type: text, text: Count to 2000 and use no tools. HANG}]}}
  - hear: {update: agent_message_chunk, unless: {$oneOf: [to: session/prompt, type: permission_request]}, or: the model didn't start to count}
steps:
  - ask: {acp: session/prompt, session: $s, as: second, params: {prompt: [{type: text, text: Say hello and use no tools. SAY_HELLO}]}}
  - hear:
      where: {message: {id: first}}
      is: {message: {$oneOf: [{result: {stopReason: cancelled}}, {error: {}}]}}
      unlessAlready: {data: {stopReason: {$oneOf: [end_turn, max_tokens, max_turn_requests, refusal]}}}
      or: the turn ended first
