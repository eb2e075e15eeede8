name: On ACP, `connected` turns false when the connection dies with no call pending
clause: connected
rule: 2
each:
  reset: {transports: acp, how: reset}
  normal-close: {transports: acp-ws, how: {code: 1000}}
  cut: {transports: acp, how: close, edition: 3}
  error-close: {transports: acp-ws, how: {code: 1011}, edition: 3}
setup:
  - session: s
  - subscribe: {as: a, session: $s}
steps:
  - daemon.reach: refuse
  - daemon.sever: {how: $how}
  - state: {connected: false, eventually: true}
