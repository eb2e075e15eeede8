name: An error whose data holds no fields still has its message, unchanged
clause: error-body
rule: 1
transports: acp
each:
  absent: {rpc: {code: -32603, message: 'Failed: "disk" full'}}
  null-data: {rpc: {code: -32603, message: 'Failed: "disk" full', data: null}}
  text: {rpc: {code: -32603, message: 'Failed: "disk" full', data: a stack trace}}
steps:
  - daemon.answer: {op: $anyOp, with: {error: {rpc: $rpc}}}
  - call: {request: any, status: any, reply: {error: 'Failed: "disk" full'}}
