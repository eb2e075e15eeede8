name: A turn on ACP counts against the limit on REST's prompts
clause: x-scripting
rule: 2
transports: acp
daemon: {maxPendingPrompts: 1}
setup:
  - newSession: s
  - ask: {as: turn, acp: session/prompt, session: $s, body: {prompt: [{type: text, text: HANG}]}}
  - hear: {update: agent_message_chunk}
steps:
  - http: {request: POST /session/$s/prompt, body: {prompt: [{type: text, text: more}]}, status: 503, reply: {code: prompt_queue_full}}
