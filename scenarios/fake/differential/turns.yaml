name: Turns that complete, are cancelled, fail, or lose their session
clause: x-differential
daemon: {}
each:
  rest: {transports: rest, made: {s: sessionId, client: clientId}, me: {x-qwen-client-id: $client}}
  acp: {transports: acp, made: {s: sessionId}, me: {}}
setup:
  - ask: {acp: session/new, body: {cwd: $workspace}, bind: $made}
  - listen: $s
steps:
  - ask: {<<: &prompt {as: turn, acp: session/prompt, session: $s, headers: $me}, body: {prompt: [{type: text, text: SAY_HELLO}]}}
  - hear: {type: turn_complete, is: {data: {stopReason: end_turn}}}
  - ask: {rest: POST /session/$s/btw, acp: _qwen/session/btw, session: $s, headers: $me, body: {question: "Why?"},
          reply: {answer: "Hello, world."}}

  # A cancel, and one with no turn to cancel. The shell's events show that no other came before them.
  - ask: {<<: *prompt, body: {prompt: [{type: text, text: First. HANG}]}}
  - hear: {update: agent_message_chunk, after: {data: {$contains: First.}}}
  - ask: &cancel {acp: session/cancel, session: $s, headers: $me, status: 204}
  - hear: {type: turn_complete, is: {data: {stopReason: cancelled}}}
  - ask: *cancel
  - ask: {rest: POST /session/$s/shell, acp: _qwen/session/shell, session: $s, headers: $me, body: {command: "true"}}
  - hear: user_shell_result
  - heard: {type: prompt_cancelled, count: 2}

  - ask: {<<: *prompt, body: {prompt: [{type: text, text: MODEL_FAIL}]}}
  - hear: turn_error

  # A block that the daemon lets in, and its agent refuses.
  - ask: {acp: session/prompt, session: $s, headers: $me, body: {prompt: [{text: hi}]}, status: 202, rpcError: {code: -32603}}
  - hear: turn_error

  # On ACP, a second prompt cancels the first.
  - {when: acp, ask: {<<: *prompt, body: {prompt: [{type: text, text: Second. HANG}]}}}
  - {when: acp, hear: {update: agent_message_chunk, after: {data: {$contains: Second.}}}}
  - {when: acp, ask: {<<: *prompt, body: {prompt: [{type: text, text: SAY_HELLO}]}}}
  - {when: acp, hear: pending_prompt_completed}
  - {when: acp, heard: {to: session/prompt, after: {data: {$contains: Second.}}, where: {data: {stopReason: cancelled}}, count: 1}}

  # Closing the session in the middle of a turn.
  - ask: {<<: *prompt, body: {prompt: [{type: text, text: Last. HANG}]}}
  - hear: {update: agent_message_chunk, after: {data: {$contains: Last.}}}
  - ask: {acp: session/close, session: $s, headers: $me, status: 204}
  - {when: sse, hear: end}
  - {when: acp-ws, hear: session_closed}
  - heard: {type: turn_complete, after: {data: {$contains: Last.}}, each: {data: {stopReason: cancelled}}}
