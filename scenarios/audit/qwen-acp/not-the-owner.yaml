name: Another connection's session is out of reach
clause: qwen-acp
rule: 3
transports: acp
setup:
  - connect: {as: owner}
  - newSession: {by: owner, as: s}
steps:
  - listen: {session: $s, status: [403, 404]}
    when: acp-http
  - ask: {acp: session/set_mode, session: $s, params: {modeId: plan}, rpcError: {code: {$oneOf: [-32602, -32002]}}}
  # A daemon that doesn't advertise this method may lack it.
  - ask: {acp: session/close, session: $s, rpcError: {code: {$oneOf: [-32602, -32002, -32601]}}}
