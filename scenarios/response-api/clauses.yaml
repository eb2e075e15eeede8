clauses:
  - id: response-api
    from: qwen
    rules:
      1:
        text: A response's headers answer to any letter case.
        source: Proposal 2.1
      2:
        text: A JSON body is labelled so in `content-type`.
        source: Proposal 2.6
        observed: REST labels its JSON
      3:
        text: The text of a body arrives intact.
        source: Proposal 2.1
      4:
        text: Discarding a body without reading it does no harm.
        source: Proposal 2.1
