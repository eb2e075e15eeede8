name: A handler that waits holds up nothing else
clause: acp-permissions
rule: 4
typed: only
transports: acp
each:
  update: {cause: {daemon.emit: {session: $s, notes: during}}, effect: {receive: {from: a, notes: during}}}
  call: {cause: {start: {as: c, request: any}}, effect: {await: {call: c, reply: $anyReply}}}
  cancel: {cause: {start: {as: c, request: session/cancel, body: {sessionId: $s}}}, effect: {daemon.saw: cancel}}
  # On `acp-http`, this reply comes on the stream that brought the request.
  set-mode: {cause: {start: {as: c, request: session/set_mode, body: {sessionId: $s, modeId: plan}}}, effect: {await: {call: c, status: 2xx}}, edition: 3}
setup:
  - session: s
  - subscribe: {as: a, session: $s}
  - daemon.send:
      session: $s
      rpc: {jsonrpc: "2.0", id: r1, method: session/request_permission, params: {sessionId: $s, toolCall: {toolCallId: call-1}, options: [{optionId: allow, name: Allow, kind: allow_once}]}}
  - next: {from: a, containing: call-1}
steps:
  - $cause
  - $effect
