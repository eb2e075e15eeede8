name: The answer is whole behind a proxy that ends each stream after a few events
clause: program-answer
rule: 4
# On `acp-http`, chance would decide whether the prompt's reply is lost with a stream.
transports: rest
setup:
  - program.start: HANG
  - program.listens: s
steps:
  - daemon.framing: {recycle: 4}
  - daemon.emit: {session: $s, count: 6}
  - daemon.finish: {session: $s}
  - program.ends: {with: any, answer: ["[note 1]", "[note 2]", "[note 3]", "[note 4]", "[note 5]", "[note 6]"]}
