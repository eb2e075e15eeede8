name: The result of `initialize` can be patched
clause: x-scripting
rule: 2
transports: acp
daemon:
  initialize: {protocolVersion: 99, agentCapabilities: {loadSession: null}}
setup:
  - connect: {as: main, handshake: false}
steps:
  - ask: {acp: initialize, reply: {protocolVersion: 99, agentCapabilities: {configOptions: true}}}
  - heard: {to: initialize, each: {text: {$not: {$contains: loadSession}}}}
