name: After a subscription has ended, the session can be subscribed to again
clause: abort-subscription
rule: 2
each:
  abort: {end: {abort: a}}
  leave: {end: {leave: a}, rule: 5}
setup:
  - session: s
  - subscribe: {as: a, session: $s}
steps:
  - $end
  - subscribe: {as: b, session: $s}
  - bystander: {request: PATCH /session/$s/metadata, body: {displayName: again}}
  - next: {from: b, containing: again}
