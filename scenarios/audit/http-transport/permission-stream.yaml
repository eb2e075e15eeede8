name: A permission request comes on the stream of its session
clause: http-transport
rule: 14
transports: acp-http
setup:
  - newSession: {as: s, asking: true}
  - ask: {acp: session/prompt, session: $s, as: turn, params: {prompt: [{type: text, text: Create the file $unique.txt. WRITE_FILE}]}}
steps:
  - hear:
      type: permission_request
      is: {stream: session}
      unless: {to: session/prompt}
      or: the model asked for no permission
