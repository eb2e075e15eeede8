name: A tool call asks for permission
clause: agent-tools
each:
  schema:
    rule: 1
    transports: acp
    judge: {heard: {type: permission_request, acpSchema: true, each: {message: {id: {$absent: false}, params: {sessionId: $s}}}}}
  paths:
    rule: 3
    transports: acp-ws
    judge:
      heard:
        type: permission_request
        each:
          data:
            toolCall:
              locations: {$oneOf: [$absent: true, $each: &absolute {path: {$matches: '^([/\\]|[A-Za-z]:[/\\])'}}]}
              content: {$oneOf: [$absent: true, $each: {$oneOf: [type: {$not: diff}, *absolute]}]}
setup:
  - newSession: {as: s, asking: true}
  - ask: {acp: session/prompt, session: $s, as: turn, params: {prompt: [{type: text, text: Create the file $unique.txt. WRITE_FILE}]}}
  - hear: {type: permission_request, unless: {to: session/prompt}, or: the model asked for no permission}
steps:
  - $judge
