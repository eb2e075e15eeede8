- rule: 1
  fault: Any bearer will do
  kind: status
  up: {'authorization: Bearer .*': 'authorization: Bearer <token>'}
- rule: 2
  fault: Every refusal has another message
  kind: value
  down: {'"Unauthorized"': '"Denied"'}
- rule: 3
  fault: The scheme must have a capital
  kind: status
  up: {'authorization: bearer .*\n': ''}
- rule: 5
  fault: '`/health` wants the token'
  kind: status
  up: {'^GET /health': GET /capabilities}
- rule: 6
  fault: A host that starts as one of its own is taken for it
  kind: status
  up: {'host: localhost\.audit\.invalid': 'host: localhost'}
- rule: 7
  fault: Hosts are compared in their letter case
  kind: status
  only: 'host: LocalHost'
  down: {'^200': '403'}
- rule: 8
  fault: The opaque origin counts as none
  kind: status
  up: {'origin: null\n': ''}
- rule: 9
  fault: Every origin is foreign
  kind: status
  up: {'origin: .*': 'origin: https://audit.invalid'}
- rule: 10
  fault: The subprotocol is overlooked
  kind: status
  up: {', qwen-bearer\..*': ''}
- rule: 11
  fault: A wrong scheme gets its own message
  kind: value
  only: 'authorization: Basic'
  down: {Unauthorized: Unknown scheme}
