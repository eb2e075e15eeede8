name: When the connection dies, every subscription fails with the closed error
clause: closed-fan-out
rule: 1
typed: 9
transports: acp
each:
  reset: {how: reset}
  cut: {how: close}
  half-closed: {how: half-close}
  normal-close: {transports: acp-ws, how: {code: 1000}}
  error-close: {transports: acp-ws, how: {code: 1011}}
  going-away: {transports: acp-ws, how: {code: 1001}, edition: 3}
  private-close: {transports: acp-ws, how: {code: 4000}, edition: 3}
setup:
  - session: s
  - session: t
  - subscribe: {as: reading, session: $s}
  - subscribe: {as: busy, session: $t}
  - pause: busy
    when: fetch
steps:
  - daemon.reach: refuse
  - daemon.sever: {how: $how}
  - ends: {from: reading, with: closed}
  - ends: {from: busy, with: closed}
