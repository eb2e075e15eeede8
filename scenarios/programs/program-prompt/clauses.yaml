clauses:
  - id: program-prompt
    from: qwen
    rules:
      1:
        text: The prompt reaches the daemon once, whatever is lost on the way.
        breach: The prompt is sent twice
        fix: Send a prompt again only if the daemon has refused it; after a lost stream, open only the stream again.
        harm: data
        basis: advice
        note: Otherwise the agent does its work twice, with all its edits and commands.
      2:
        text: The prompt reaches the daemon with its text unchanged.
        breach: The prompt's text is changed
        fix: Build the request with a JSON library, and quote `"$DAEMON_PROMPT"` in a shell.
        harm: data
        basis: advice
        note: Otherwise the agent works on something that the user didn't ask for.
