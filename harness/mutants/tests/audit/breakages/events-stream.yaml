- rule: 1
  fault: The stream is plain text
  kind: value
  down: {'content-type: text/event-stream': 'content-type: text/plain'}
- rule: 2
  fault: Every stream has the same id
  kind: value
  down: {'x-qwen-sse-stream-id: .*': 'x-qwen-sse-stream-id: 00000000-0000-4000-8000-000000000000'}
- rule: 3
  fault: An unknown session gives 400
  kind: status
  only: /events
  down: {'^404': '400'}
- rule: 4
  fault: A queue that is too long is accepted
  kind: status
  up: {'maxQueued=2049': 'maxQueued=2048'}
- rule: 5
  fault: A bad hint is refused
  kind: status
  up: {'previousStreamId=none': 'maxQueued=0'}
- rule: 6
  fault: The option is ignored
  kind: value
  up: {snapshot=1: ''}
- rule: 7
  fault: No heartbeat is sent
  kind: timeout
  down: {'(?s)^:.*': ''}
- rule: 8
  fault: The snapshot has the wrong mode
  kind: value
  down: {'"currentApprovalMode":"plan"': '"currentApprovalMode":"default"'}
