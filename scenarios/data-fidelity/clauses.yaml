clauses:
  - id: data-fidelity
    from: acp
    rules:
      1:
        text: Any text arrives exactly, in an event, a reply, an error and a request.
        edition: 2
        source:
          - RFC 8259
          - https://github.com/florimondmanca/httpx-sse/issues/34
        observed: It writes with `JSON.stringify`
      2:
        text: Any key of an object, `__proto__` included, and any empty value arrives exactly.
        edition: 2
        source: RFC 8259
        observed: A tool's input and output are relayed whatever their keys
      3:
        text: Any number that a double can hold arrives exactly.
        edition: 2
        source: RFC 8259 6
        observed: Its numbers are doubles
      4:
        text: A value that is nested 200 deep SHOULD arrive exactly.
        level: should
        edition: 2
        source: RFC 8259 9
        observed: It passes on 64 levels from its agent and sets no limit elsewhere
      5:
        text: A value that is nested 900 deep SHOULD arrive exactly.
        level: should
        edition: 2
        source: RFC 8259 9
        observed: It passes on 64 levels from its agent and sets no limit elsewhere
      6:
        text: Half a surrogate pair arrives as it is or as U+FFFD, and never costs the message that holds it.
        edition: 2
        source:
          - RFC 8259
          - https://github.com/PixelPaw-Labs/codex-trace/pull/279
        observed: It cuts text by UTF-16 units
      7:
        text: Half a surrogate pair SHOULD arrive as it is.
        level: should
        edition: 2
        source:
          - RFC 8259
          - https://github.com/rllm-org/rllm/pull/879
      8:
        text: A request or a reply of 8 MiB SHOULD arrive whole.
        level: should
        edition: 2
        source: RFC 8259
        observed: It takes requests of up to 10 MiB
