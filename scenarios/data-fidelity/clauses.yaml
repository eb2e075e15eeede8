clauses:
  - id: data-fidelity
    from: acp
    rules:
      1:
        text: Any text arrives exactly, in an event, a reply, an error and a request.
        edition: 2
        basis: advice
        source: https://github.com/florimondmanca/httpx-sse/issues/34
        observed: It writes with `JSON.stringify`
        note: Otherwise text is lost or changed without a sign. RFC 8259 allows a limit on the characters of a string.
      2:
        text: Any key of an object, `__proto__` included, and any empty value arrives exactly.
        edition: 2
        basis: advice
        observed: A tool's input and output are relayed whatever their keys
        note: >-
          Otherwise a part of a tool's input or output is lost without a sign. RFC 8259 doesn't say what a parser keeps.
      3:
        text: Any number that a double can hold arrives exactly.
        edition: 2
        basis: advice
        observed: Its numbers are doubles
        note: Otherwise a number is changed without a sign. RFC 8259 allows limits on range and precision.
      4:
        text: A value that is nested 200 deep SHOULD arrive exactly.
        level: should
        edition: 2
        basis: advice
        observed: It passes on 64 levels from its agent and sets no limit elsewhere
        note: RFC 8259 allows a limit on depth.
      5:
        text: A value that is nested 900 deep SHOULD arrive exactly.
        level: should
        edition: 2
        basis: advice
        observed: It passes on 64 levels from its agent and sets no limit elsewhere
        note: RFC 8259 allows a limit on depth.
      6:
        text: Half a surrogate pair arrives as it is or as U+FFFD, and never costs the message that holds it.
        edition: 2
        basis: advice
        source: https://github.com/PixelPaw-Labs/codex-trace/pull/279
        observed: It cuts text by UTF-16 units
        note: Otherwise a whole event, reply or request is lost. RFC 8259 leaves open what becomes of such text.
      7:
        text: Half a surrogate pair SHOULD arrive as it is.
        level: should
        edition: 2
        basis: advice
        source: https://github.com/rllm-org/rllm/pull/879
        note: RFC 8259 leaves open what becomes of such text.
      8:
        text: A request or a reply of 8 MiB SHOULD arrive whole.
        level: should
        edition: 2
        basis: advice
        observed: It takes requests of up to 10 MiB
        note: RFC 8259 allows a limit on size.
