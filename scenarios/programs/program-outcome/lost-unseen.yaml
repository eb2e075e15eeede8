name: A turn that is lost while its stream is broken is no success
clause: program-outcome
rule: 3
transports: sse
each:
  agent-dies: {mishap: daemon.kill}
  session-closed: {transports: rest, mishap: {bystander: DELETE /session/$s}}
setup:
  - program.start: HANG
  - program.listens: s
  - daemon.emit: {session: $s, chunks: first-part, cutShort: half}
steps:
  - $mishap
  - daemon.sever: {how: close, optional: true}
  - program.ends: failure
