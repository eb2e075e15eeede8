name: A notification may come before the reply to initialize
clause: acp-calls
rule: 8
# Over HTTP, the reply is the body of its POST.
transports: acp-ws
setup:
  - daemon.hold: initialize
  - start: {as: first, request: any}
  - daemon.saw: initialize
steps:
  - daemon.send: {rpc: {jsonrpc: "2.0", method: _example/log, params: {text: Starting}}}
  - daemon.release: initialize
  - await: {call: first, reply: $anyReply}
