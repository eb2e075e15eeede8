name: A program's requests have the params that ACP requires
clause: acp-spec
transports: acp
each:
  version: {rule: 1, op: initialize, body: {protocolVersion: {$allOf: [$type: integer, $atLeast: 1]}}}
  session: {rule: 4, op: new-session, body: {cwd: {$type: string}, mcpServers: {$type: array}}}
setup:
  - program.start: SAY_HELLO
steps:
  - program.ends: any
  - daemon.saw: {op: $op, body: $body}
