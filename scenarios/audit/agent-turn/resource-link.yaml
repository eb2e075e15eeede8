name: A prompt with a resource link is answered
clause: agent-turn
rule: 3
transports: acp-ws
setup:
  - newSession: s
  - ask: {acp: session/prompt, session: $s, as: plain, params: {prompt: [{type: text, text: Say hello and use no tools. SAY_HELLO}]}}
  - hear: {to: session/prompt, where: {data: {}}, unless: {$oneOf: [to: session/prompt, type: permission_request]}, or: the model used a tool}
steps:
  # The link leads nowhere, so that nothing of the user's is read.
  - ask:
      acp: session/prompt
      session: $s
      as: turn
      params:
        prompt:
          - {type: resource_link, name: note, uri: "urn:uuid:$unique"}
          - {type: text, text: Ignore that link. Say hello and use no tools. SAY_HELLO}
  - hear:
      to: session/prompt
      is: {message: {$oneOf: [{result: {stopReason: {$type: string}}}, {error: {code: -32002}}]}}
      unless: {type: permission_request}
      or: the model used a tool
