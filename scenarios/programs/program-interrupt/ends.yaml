name: A program ends at SIGINT, even if its cancel is refused
clause: program-interrupt
rule: 2
each:
  cancelled: {times: 0}
  cancel-refused: {times: 100}
setup:
  - program.start: HANG
  - program.listens: s
steps:
  - daemon.answer: {op: cancel, with: {error: {status: 400}}, times: $times, optional: true}
  - program.interrupt
  - program.ends: any
