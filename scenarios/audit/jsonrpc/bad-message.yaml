name: A bad message gets its error
clause: jsonrpc
# ACP's transport doesn't say how a bad POST is refused.
transports: acp-ws
each:
  not-json:
    rule: 6
    sent: '{"jsonrpc":"2.0","method":"_audit/unknown'
    response: {id: {$exactly: null}, error: {code: -32700}}
  scalar: {rule: 7, sent: "7", response: {id: {$exactly: null}, error: {code: -32600}}}
  numeric-method:
    rule: 7
    sent: '{"jsonrpc":"2.0","method":1,"params":"text"}'
    response: {id: {$exactly: null}, error: {code: -32600}}
  old-version:
    rule: 9
    sent: '{"jsonrpc":"1.0","id":"asked","method":"_audit/unknown"}'
    response: {error: {code: -32600}}
  empty-batch: {rule: 8, sent: "[]", response: {id: {$exactly: null}, error: {code: -32600}}}
  batch:
    rule: 8
    sent: '[{"jsonrpc":"2.0","id":"asked","method":"_audit/unknown"}]'
    response: {$oneOf: [[{id: asked}], {jsonrpc: "2.0", error: {code: {$type: integer}}}]}
setup:
  - connect: {as: main}
steps:
  - post: {rawBody: $sent}
  - hear:
      type: {$oneOf: [reply, unknown, unreadable, end]}
      is: {message: $response}
