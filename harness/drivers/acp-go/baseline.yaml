# The faults of main.go, on github.com/coder/acp-go-sdk 0.20.0. docs/reference/client-results.md presents them.
version: 1
edition: 3
known:
  - reason: Each half of a surrogate pair that is split between two chunks becomes U+FFFD
    outcome: warn
    cases: program-answer/text.half-an-emoji/acp-ws
  - reason: The program's own WebSocket doesn't notice silence, and the SDK leaves that to it
    outcome: warn
    cases: program-end/daemon-gone.dead-path/acp-ws
