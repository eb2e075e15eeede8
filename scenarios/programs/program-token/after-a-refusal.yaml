name: The token isn't printed with an error
clause: program-token
rule: 1
each:
  unauthorized: {transports: sse, op: new-session, with: {http: {status: 401}}}
  unauthorized-upgrade: {transports: acp-ws, op: upgrade, with: {http: {status: 401}}}
  refused: {op: prompt, with: {error: {status: 400}}}
  dropped: {op: prompt, with: {drop: reset}}
steps:
  - daemon.answer: {op: $op, with: $with, times: 1}
  - program.start: SAY_HELLO
  - program.ends: {with: any, stdout: {$not: {$contains: $token}}, stderr: {$not: {$contains: $token}}}
