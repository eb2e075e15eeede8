name: A blocking prompt is answered when the script finishes its turn
clause: x-scripting
rule: 2
transports: rest
daemon: {blockingPrompts: true}
setup:
  - newSession: s
steps:
  # The last keyword decides.
  - start: {as: turn, request: POST /session/$s/prompt, body: {prompt: [{type: text, text: 'SAY_HELLO, no: HANG'}]}}
  - daemon.saw: prompt
  - daemon.finish: {session: $s, stopReason: max_tokens}
  - await: {call: turn, status: 200, reply: {$exactly: {stopReason: max_tokens}}}
