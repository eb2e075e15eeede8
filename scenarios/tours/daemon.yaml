name: What the daemon says of itself
clause: tour
transports: rest
each:
  health: {request: GET /health}
  capabilities: {request: GET /capabilities}
steps:
  - http: {request: $request, status: any}
