name: A turn whose model fails
clause: tour
steps:
  - newSession: s
  - ask: {as: turn, acp: session/prompt, session: $s, body: {prompt: [{type: text, text: Say hello. Use no tool. MODEL_FAIL}]}}
  - hear:
      type: turn_error
      unless: {type: {$oneOf: [permission_request, turn_complete]}}
      or: only a scripted model fails on request
  - answer: {to: turn, status: any, rpcError: {}}
