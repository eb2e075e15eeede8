# The faults of @agentclientprotocol/sdk 2.12.1. docs/reference/client-results.md presents them.
version: 1
edition: 3
known:
  - reason: A POST that is answered with 200 and a web page leaves its call hanging
    outcome: warn
    cases: middleboxes/sign-in-page.post/acp-http
