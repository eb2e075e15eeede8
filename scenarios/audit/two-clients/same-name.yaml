name: Two clients give their sessions the same name
clause: two-clients
rule: 3
transports: rest
setup:
  - assume: {that: capabilities, is: {features: {$some: session_metadata}}, or: the daemon lacks session_metadata}
  - connect: {as: other}
  - newSession: {as: s, listen: false}
  - newSession: {by: other, as: t, listen: false}
  - ask: {rest: PATCH /session/$s/metadata, body: {displayName: $unique}}
steps:
  - ask: {by: other, rest: PATCH /session/$t/metadata, body: {displayName: $unique}, reply: {displayName: $unique}}
  - ask: {rest: GET /session/$s/status, reply: {sessionId: $s, displayName: $unique}}
  - ask: {by: other, rest: GET /session/$t/status, reply: {sessionId: $t, displayName: $unique}}
