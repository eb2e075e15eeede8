name: Two connections ask for a session in the same words
clause: two-clients
rule: 2
transports: acp
setup:
  - connect: {as: main}
  - connect: {as: other}
  - ask: {acp: session/new, id: 70, reply: {sessionId: {$type: string}}, bind: {first: /sessionId}}
steps:
  - ask: {by: other, acp: session/new, id: 70, reply: {sessionId: {$not: $first}}}
