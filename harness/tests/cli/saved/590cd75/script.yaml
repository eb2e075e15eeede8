version: 1
paceMs: 30                      # before each chunk; 50 by default
daemon:
  transports: [rest, acp-http, acp-ws]
rules:
  - when: [deploy, ship it]
    steps:
      - think: This needs a shell command.
      - ask: {title: Run deploy.sh, kind: execute, refused: Nothing was deployed.}
      - wait: 100
      - say: Deployed.
  - when: essay
    steps:
      - say: "You asked for $prompt, and"
      - stop: max_tokens
  - when: quota
    steps:
      - fail: Out of quota
