# The answer waits until the program listens, so that one with a flaw in its timing still gets to its cases.
name: A quiet turn
clause: program-outcome
steps:
  - program.start: HANG
  - program.listens: s
  - daemon.saw: {op: prompt, bind: {wire: /wire}}
  - daemon.emit: {session: $s, chunks: ["this is the ", "first-answer."]}
  - daemon.finish: {session: $s}
  - program.ends: {with: success, bind: {stdout: stdout}}
