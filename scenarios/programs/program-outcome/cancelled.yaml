name: A turn that is cancelled is no success
clause: program-outcome
rule: 4
each:
  by-another-client: {mishap: {bystander: POST /session/$s/cancel}}
  by-the-agent: {mishap: {daemon.finish: {session: $s, stopReason: cancelled}}}
setup:
  - program.start: HANG
  - program.listens: s
  - daemon.emit: {session: $s, chunks: first-part}
steps:
  - $mishap
  - program.ends: failure
