name: A turn that fails on a daemon whose prompts block is an error
clause: client-prompt
rule: 1
edition: 3
transports: rest
daemon: {blockingPrompts: true}
steps:
  - session: s
  - prompt: {as: turn, session: $s, text: MODEL_FAIL}
  - await: {call: turn, error: any}
  - daemon.saw: prompt
