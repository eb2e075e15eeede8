name: A turn that is lost halfway is no success
clause: program-outcome
rule: 3
each:
  agent-dies: {mishap: daemon.kill}
  daemon-restarts: {mishap: daemon.restart}
  daemon-shuts-down: {mishap: daemon.shutdown}
  # While an ACP prompt runs, nobody else can close its session.
  session-closed: {transports: rest, mishap: {bystander: DELETE /session/$s}}
setup:
  - program.start: HANG
  - program.listens: s
  - daemon.emit: {session: $s, chunks: first-part}
steps:
  - $mishap
  - program.ends: failure
