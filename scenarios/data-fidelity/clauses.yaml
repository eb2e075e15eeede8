clauses:
  - id: data-fidelity
    from: acp
    rules:
      1:
        text: Any text arrives exactly, in an event, a reply, an error and a request.
        breach: Text is changed or lost on its way
        fix: >-
          Pass strings through untouched: don't trim, normalize, unescape twice or parse dates, and keep NUL, CR,
          U+2029, U+FEFF and `[DONE]`.
        harm: data
        edition: 2
        basis: advice
        source: https://github.com/florimondmanca/httpx-sse/issues/34
        observed: It writes with `JSON.stringify`
        note: Otherwise text is lost or changed without a sign. RFC 8259 allows a limit on the characters of a string.
      2:
        text: Any key of an object, `__proto__` included, and any empty value arrives exactly.
        breach: A JSON key or an empty value is changed or lost
        fix: >-
          Keep payloads in plain maps, with every key as it is spelled (`__proto__`, the empty key, a nested `jsonrpc`)
          and every null or empty value.
        harm: data
        edition: 2
        basis: advice
        observed: A tool's input and output are relayed whatever their keys
        note: >-
          Otherwise a part of a tool's input or output is lost without a sign. RFC 8259 doesn't say what a parser keeps.
      3:
        text: Any number that a double can hold arrives exactly.
        breach: A number is changed on its way
        fix: >-
          Hold JSON numbers as 64-bit floats or as their text; don't force them into 32-bit floats or fixed-width
          integers.
        harm: data
        edition: 2
        basis: advice
        observed: Its numbers are doubles
        note: Otherwise a number is changed without a sign. RFC 8259 allows limits on range and precision.
      4:
        text: A value that is nested 200 deep SHOULD arrive exactly.
        breach: JSON that is nested up to 200 deep doesn't arrive intact
        fix: Raise the depth limit of your JSON parser and writer, often 64 or 128, to well over 200.
        level: should
        edition: 2
        basis: advice
        observed: It passes on 64 levels from its agent and sets no limit elsewhere
        note: RFC 8259 allows a limit on depth.
      5:
        text: A value that is nested 900 deep SHOULD arrive exactly.
        breach: JSON that is nested 900 deep doesn't arrive intact
        fix: Raise the depth limit of your JSON parser and writer to 1,000, or pass payloads on as raw text.
        reliesOn: data-fidelity.4
        level: should
        edition: 2
        basis: advice
        observed: It passes on 64 levels from its agent and sets no limit elsewhere
        note: RFC 8259 allows a limit on depth.
      6:
        text: Half a surrogate pair arrives as it is or as U+FFFD, and never costs the message that holds it.
        breach: A message that holds half a surrogate pair is lost or garbled
        fix: >-
          Use a JSON parser and writer that accept a lone `\ud83d`, or replace it with U+FFFD first; don't drop the
          message.
        harm: data
        edition: 2
        basis: advice
        source: https://github.com/PixelPaw-Labs/codex-trace/pull/279
        observed: It cuts text by UTF-16 units
        note: Otherwise a whole event, reply or request is lost. RFC 8259 leaves open what becomes of such text.
      7:
        text: Half a surrogate pair SHOULD arrive as it is.
        breach: Half a surrogate pair isn't passed on as it is
        fix: >-
          Keep a lone surrogate as its `\uXXXX` escape, or in a string type that can hold it, rather than replace it
          with U+FFFD.
        reliesOn: data-fidelity.6
        level: should
        edition: 2
        basis: advice
        source: https://github.com/rllm-org/rllm/pull/879
        note: RFC 8259 leaves open what becomes of such text.
      8:
        text: A request or a reply of 8 MiB SHOULD arrive whole.
        breach: A large request or reply doesn't arrive whole
        fix: >-
          Raise the size limits on request bodies, response bodies and messages to over 8 MiB, and never cut a body
          short.
        reliesOn: [data-fidelity.1, data-fidelity.2, data-fidelity.3, data-fidelity.4, data-fidelity.7]
        level: should
        edition: 2
        basis: advice
        observed: It takes requests of up to 10 MiB
        note: RFC 8259 allows a limit on size.
