name: A client can subscribe after it has prompted
clause: turn-course
rule: 2
transports: rest
setup:
  - assume: {that: capabilities, is: {features: {$some: non_blocking_prompt}}, or: the daemon's prompts block}
  - newSession: s
  - http: {request: POST /session/$s/approval-mode, body: {mode: default}}
  - http:
      request: POST /session/$s/prompt
      body: {prompt: [{type: text, text: Say hello. Use no tool. SAY_HELLO}]}
      bind: {prompt: /promptId, cursor: /lastEventId}
  - hear:
      where: &end {type: {$oneOf: [turn_complete, turn_error]}}
      unless: {type: permission_request}
      or: the model didn't simply answer
  - heard:
      before: *end
      where: &text {$oneOf: [update: &kinds {$oneOf: [user_message_chunk, agent_message_chunk]}, data: {sessionUpdate: *kinds}]}
      collect: {live: /id}
steps:
  - listen: {session: $s, as: late, headers: {Last-Event-ID: $cursor}}
  - hear: {stream: late, where: *end, is: {data: {promptId: $prompt}}}
  - heard: {stream: late, before: *end, where: *text, collect: {replayed: /id}}
  - check: {that: replayed, is: {$exactly: $live}}
