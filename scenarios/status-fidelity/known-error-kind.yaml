name: A known errorKind brings back REST's status
clause: status-fidelity
level: {acp: should}
steps:
  - call: {request: GET /file?path=missing-$unique.txt, status: 404}
