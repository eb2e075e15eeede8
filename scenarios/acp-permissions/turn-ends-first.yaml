name: A prompt returns although the handler has yet to answer a request of its turn
clause: acp-permissions
rule: 4
edition: 3
typed: only
transports: acp
setup:
  - session: s
  - subscribe: {as: a, session: $s}
  - start: {as: turn, request: session/prompt, body: {sessionId: $s, prompt: [{type: text, text: HANG}]}}
  - daemon.saw: prompt
  - daemon.send:
      session: $s
      rpc: {jsonrpc: "2.0", id: r1, method: session/request_permission, params: {sessionId: $s, toolCall: {toolCallId: call-1}, options: [{optionId: allow, name: Allow, kind: allow_once}]}}
  - next: {from: a, containing: call-1}
steps:
  - daemon.finish: {session: $s, stopReason: max_tokens}
  - await: {call: turn, reply: {stopReason: max_tokens}}
