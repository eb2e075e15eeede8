- rule: 1
  fault: The key is answered wrongly
  kind: value
  down: {s3pPLMB: AAAAAAA}
- rule: 2
  fault: A subprotocol is chosen that wasn't offered
  kind: value
  down: {'^101': "101\nsec-websocket-protocol: acp"}
- rule: 4
  fault: A short key is accepted
  kind: status
  up: {c2hvcnQ=: dGhlIHNhbXBsZSBub25jZQ==}
- rule: 5
  fault: The refusal names no version
  kind: value
  down: {'sec-websocket-version:': 'x-version:'}
- rule: 7
  fault: An error comes in a binary frame
  kind: value
  down: {'^(.*-32601.*)$': '<binary>$1'}
- rule: 9
  fault: A pong has other data than its ping
  kind: timeout
  down: {'<pong>.*': '<pong>hello'}
- rule: 10
  fault: Only the first fragment is read
  kind: value
  up: {',"method":"_audit/unknown".*': ''}
- rule: 11
  fault: The socket is closed without a close frame
  kind: value
  down: {'<close>.*': '<cut>'}
