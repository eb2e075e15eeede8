name: A turn's text and tool calls are told in ACP's words
clause: events-updates
rule: 1
setup:
  - newSession: s
  - http: {request: POST /session/$s/approval-mode, body: {mode: default}}
  - ask:
      as: turn
      acp: session/prompt
      session: $s
      body: {prompt: [{type: text, text: Create the file $unique.txt with the word hi in it. WRITE_FILE}]}
  - hear: {type: {$oneOf: [permission_request, turn_complete, turn_error]}}
  - http: {request: POST /session/$s/cancel}
  - http:
      request: POST /session/$s/prompt
      body: {prompt: [{type: text, text: Forget the file. Say hello. Use no tool. SAY_HELLO}]}
      bind: {second: /promptId}
  - hear:
      where:
        $oneOf: [{type: permission_request}, {type: {$oneOf: [turn_complete, turn_error]}, data: {promptId: $second}}]
steps:
  # `acpSchema` can't judge an update that is itself `data`, as REST's documents show it. `same-story` compares it with ACP's.
  - heard: {type: session_update, collect: {updates: /data}}
    when: rest
  - assume:
      that: updates
      is: {$not: {$each: {sessionUpdate: {$type: string}, update: {$absent: true}}}}
      or: the updates on REST aren't wrapped as ACP's params
    when: rest
  - heard: {type: session_update, each: {data: {sessionId: $s}}, acpSchema: true}
