- rule: 1
  fault: An id of digits comes back as a number
  kind: value
  down: {'"id":"70"': '"id":70'}
- rule: 3
  fault: An error comes with a null result
  kind: value
  down: {'"error":': '"result":null,"error":'}
- rule: 4
  fault: An unknown method is an internal error
  kind: value
  down: {'-32601': '-32603'}
- rule: 5
  fault: A notification is answered
  kind: too-many
  up: {'"method":"_audit/unknown"': '"id":"unasked","method":"_audit/unknown"'}
- rule: 6
  fault: A parse error is called an invalid request
  kind: value
  down: {'-32700': '-32600'}
- rule: 7
  fault: A message that is no request is taken for bad JSON
  kind: value
  down: {'-32600': '-32700'}
- rule: 9
  fault: The version isn't checked
  kind: value
  up: {'"jsonrpc":"1.0"': '"jsonrpc":"2.0"'}
