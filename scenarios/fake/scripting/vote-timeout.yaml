name: A vote that never comes is timed out
clause: x-scripting
rule: 2
daemon: {permissionTimeoutMs: 1}
setup:
  - newSession: s
steps:
  - ask: {as: turn, acp: session/prompt, session: $s, body: {prompt: [{type: text, text: WRITE_FILE}]}}
  - hear: {type: permission_resolved, is: {data: {outcome: {outcome: cancelled}}}}
