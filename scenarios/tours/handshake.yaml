name: The start of an ACP connection
clause: tour
transports: acp
steps:
  - connect: {as: main}
  - check: {that: agent, is: {$type: object}}
