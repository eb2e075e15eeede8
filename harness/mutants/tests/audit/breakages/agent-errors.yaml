- rule: 2
  fault: Malformed parameters are an internal error
  kind: value
  down: {'-32602': '-32603'}
