name: initialize names a protocol version
clause: acp-spec
rule: 1
transports: acp
steps:
  - call: any
  - daemon.saw: {op: initialize, body: {protocolVersion: {$allOf: [$type: integer, $atLeast: 1]}}}
