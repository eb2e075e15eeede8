name: REST queues prompts, and removes them
clause: x-differential
daemon: {}
transports: rest
setup:
  - ask: {acp: session/new, bind: {s: sessionId, client: clientId}}
  - listen: $s
steps:
  - ask: {<<: &mine {session: $s, headers: &me {x-qwen-client-id: $client}}, acp: session/prompt, body: {prompt: [{type: text, text: HANG}]}}
  - hear: {update: agent_message_chunk}
  - ask: &hello {<<: *mine, acp: session/prompt, body: {prompt: [{type: text, text: SAY_HELLO}]}}
  - ask: {<<: *hello, bind: {second: promptId}}
  - ask: {<<: *hello, bind: {third: promptId}}
  - ask: {<<: *hello, bind: {fourth: promptId}}
  - ask: {<<: *hello, status: 503, reply: {code: prompt_queue_full}}
  - http:
      request: GET /session/$s/pending-prompts
      reply: {pendingPrompts: [{text: HANG, state: running}, {state: queued}, {promptId: $second}, {promptId: $third}, {promptId: $fourth}]}
  - http: {request: GET /session/$s/pending-prompts, headers: {x-qwen-client-id: nobody}, status: 400}
  - http: {request: GET /session/$unique/pending-prompts, status: 404}
  - http: {request: DELETE /session/$s/pending-prompts/$second, headers: *me, reply: {removed: true}}
  - http: {request: DELETE /session/$s/pending-prompts/$third, headers: *me, reply: {removed: true}}
  - http: {request: DELETE /session/$s/pending-prompts/$fourth, headers: *me, reply: {removed: true}}
  - http: {request: DELETE /session/$s/pending-prompts/$fourth, headers: *me, reply: {removed: false}}
  # The shell's events show that no other came before them.
  - http: {request: POST /session/$s/shell, headers: *me, body: {command: "true"}}
  - hear: user_shell_result
  - heard: {type: turn_complete, count: 3}
  - ask: &cancel {<<: *mine, acp: session/cancel}
  - hear: {type: pending_prompt_completed, after: {type: pending_prompt_started}}

  # Removing the running prompt.
  - ask: {<<: *mine, acp: session/prompt, body: {prompt: [{type: text, text: Removed. HANG}]}, bind: {running: promptId}}
  - hear: {update: agent_message_chunk, after: {data: {$contains: Removed.}}}
  - http: {request: DELETE /session/$s/pending-prompts/$running, headers: *me, reply: {removed: true}}
  - hear: {type: turn_complete, after: {data: {$contains: Removed.}}, is: {data: {stopReason: cancelled}}}

  # A turn goes on when its streams close.
  - ask: {<<: *mine, acp: session/prompt, body: {prompt: [{type: text, text: Unwatched. HANG}]}}
  - hear: {update: agent_message_chunk, after: {data: {$contains: Unwatched.}}}
  - hangUp: session
  - listen: {session: $s, as: later}
  - ask: {<<: *mine, acp: session/resume, reply: {hasActivePrompt: true}}
  - ask: *cancel
  - hear: {type: turn_complete, stream: later}
