name: A long answer is printed once, and in order
clause: program-answer
rule: 5
setup:
  - program.start: HANG
  - program.listens: s
steps:
  - daemon.emit: {session: $s, count: 200}
  - daemon.finish: {session: $s}
  - program.ends: {with: success, answer: ["[note 1]", "[note 2]", "[note 10]", "[note 199]", "[note 200]"]}
