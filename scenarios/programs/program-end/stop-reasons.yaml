name: A program ends, for whatever reason its turn stops
clause: program-end
rule: 1
each:
  max-tokens: {reason: max_tokens}
  max-turn-requests: {reason: max_turn_requests}
  refusal: {reason: refusal}
setup:
  - program.start: HANG
  - program.listens: s
steps:
  - daemon.finish: {session: $s, stopReason: $reason}
  - program.ends: any
