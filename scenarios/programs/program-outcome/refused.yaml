name: A request that the daemon refuses is no success
clause: program-outcome
rule: 2
each:
  bad-session: {op: new-session, status: 400, code: -32602}
  forbidden-session: {op: new-session, status: 403, code: -32000}
  bad-prompt: {op: prompt, status: 400, code: -32602}
  forbidden-prompt: {op: prompt, status: 403, code: -32000}
  no-such-session: {op: prompt, status: 404, code: -32002}
steps:
  - daemon.answer: {op: $op, with: {error: {status: $status, body: {error: Refused}, rpc: {code: $code, message: Refused}}}}
  - program.start: SAY_HELLO
  - program.ends: failure
