name: A connection uses the id of another's running prompt
clause: two-clients
rule: 1
transports: acp
each:
  call: {request: {ask: {by: other, acp: _audit/unknown, id: 70, as: theirs}}}
  prompt:
    request:
      ask: {by: other, acp: session/prompt, session: $t, id: 70, as: theirs, params: {prompt: [{type: text, text: Say hello and use no tools. SAY_HELLO}]}}
setup:
  - newSession: s
  - connect: {as: other}
  - newSession: {by: other, as: t}
  - ask: {acp: session/prompt, session: $s, id: 70, as: ours, params: {prompt: [{type: text, text: Count to 2000 and use no tools. HANG}]}}
  - hear: {update: agent_message_chunk, unless: {$oneOf: [to: session/prompt, type: permission_request]}, or: the model didn't start to count}
steps:
  - $request
  - hear: {by: other, type: reply, where: {message: {id: 70}}, unless: {type: permission_request}, or: the model used a tool}
  - ask: {acp: session/cancel, session: $s, notify: true}
  - hear: {type: reply, where: {message: {id: 70}}, is: {message: {$not: {error: {code: -32601}}}}}
  - ask: {acp: _audit/fence, id: fence, rpcError: {}}
  - ask: {by: other, acp: _audit/fence, id: fence, rpcError: {}}
  - heard: {type: reply, where: {message: {id: 70}}, count: 1}
  - heard: {by: other, type: reply, where: {message: {id: 70}}, count: 1}
