# The faults of program.ts, on @qwen-code/sdk 0.1.14. docs/reference/client-results.md presents them.
version: 1
edition: 3
known:
  - reason: "`prompt` waits for the turn's end only once it has read the 202, and hangs if the end came first"
    outcome: warn
    cases:
      - program-end/quick-turn/rest
      - program-prompt/slow-reply/rest
  - reason: A stream that falls silent is not given up
    outcome: warn
    cases: program-end/daemon-gone.dead-path/rest
  - reason: Aborting a prompt that is still queued cancels the session's running turn, which is another client's
    outcome: warn
    cases: program-sharing/queued.interrupted/rest
