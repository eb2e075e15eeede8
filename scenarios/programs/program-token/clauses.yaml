clauses:
  - id: program-token
    from: qwen
    rules:
      1:
        text: The token is printed neither on stdout nor on stderr.
        breach: The token is printed
        fix: Keep the headers, the environment and the client's options out of logs and error messages.
        harm: data
        basis: advice
        note: Otherwise the token is leaked, to whoever reads a log of the program.
