- rule: 1
  fault: A capability is a string
  kind: value
  down: {'"loadSession":true': '"loadSession":"yes"'}
- rule: 2
  fault: The agent claims whatever version it is asked for
  kind: value
  down: {'"protocolVersion":1': '"protocolVersion":65535'}
- rule: 3
  fault: Version 1 is answered with an older one
  kind: value
  only: '"protocolVersion":1\b'
  down: {'"protocolVersion":1': '"protocolVersion":0'}
- rule: 4
  fault: An unknown capability is refused
  kind: status
  only: fromALaterRelease
  down: {'"result":\{.*\}\}': '"error":{"code":-32602,"message":"Unknown capability"}}'}
- rule: 5
  fault: The capabilities go by another name
  kind: value
  down: {agentCapabilities: capabilities}
- rule: 8
  fault: An early request gets another error
  kind: value
  down: {'-32600': '-32603'}
- rule: 8
  fault: An early request closes the socket
  kind: ending
  down: {'.*-32600.*': "<close>1002\n\n<end>"}
