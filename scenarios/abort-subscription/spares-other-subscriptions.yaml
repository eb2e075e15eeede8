name: Ending one subscription leaves the others flowing
clause: abort-subscription
rule: 2
each:
  abort-other-session: {end: {abort: a}, other: $t}
  leave-other-session: {end: {leave: a}, other: $t, rule: 5}
  abort-same-session: {end: {abort: a}, other: $s}
  leave-same-session: {end: {leave: a}, other: $s, rule: 5}
setup:
  - session: s
  - session: t
  - subscribe: {as: a, session: $s}
  - subscribe: {as: b, session: $other}
steps:
  - $end
  - call: any
  - bystander: {request: PATCH /session/$other/metadata, body: {displayName: afterwards}}
  - next: {from: b, containing: afterwards}
