clauses:
  - id: middleboxes
    from: qwen
    rules:
      1:
        text: A stream that is compressed unasked gives its events or an error, and never silence or a clean end.
        breach: A compressed stream gives neither its events nor an error
        fix: "Check the stream's `Content-Encoding`: decode it, or fail the subscription if you can't."
        reliesOn: middleboxes.2
        harm: data
        edition: 2
        from: acp
        basis: advice
        source: https://github.com/btubbs/sseclient/issues/36
        note: >-
          Otherwise the stream's events are lost without a sign. RFC 9110 doesn't say what a client does with a coding
          that it can't read.
      2:
        text: A transport decodes the compression that it offers, and yields each event as it comes.
        breach: Compression that the client offered isn't decoded as it arrives
        fix: >-
          List in `Accept-Encoding` only what you can decode, and decompress a stream piece by piece, not when it ends.
        harm: data
        edition: 2
        from: acp
        basis: advice
        source: https://github.com/btubbs/sseclient/issues/27
        note: >-
          Otherwise events or a reply are lost. RFC 9110 12.5.3 says what an offer means, and demands nothing of the
          client that makes it.
      3:
        text: A reply that is compressed unasked SHOULD be decoded, or fail the call.
        breach: A reply that is compressed unasked is returned undecoded
        fix: "Check each response's `Content-Encoding`: decode the body, or fail the call if you can't."
        reliesOn: middleboxes.1
        level: should
        edition: 2
        basis: advice
        note: RFC 9110 12.5.3 lets a server use any coding if the request names none.
      4:
        text: >-
          A 429, 502, 503 or 504 SHOULD be the call's response, with its headers, also when it answers the upgrade or
          the `initialize` that the call needed.
        breach: A gateway's refusal isn't passed on intact, or breaks later calls
        fix: >-
          Return a 429, 502, 503 or 504 as the call's response, with its headers, also from the upgrade or `initialize`;
          keep a working connection.
        reliesOn: status-fidelity.4
        level: should
        edition: 2
        basis: advice
        source: https://github.com/smart-mcp-proxy/mcpproxy-go/pull/1042
        note: The caller needs the status and `Retry-After` to decide when to try again.
      5:
        text: A web page in place of the answer to an upgrade or an ACP request SHOULD fail the call.
        breach: A web page in place of the daemon's answer doesn't fail the call
        fix: >-
          Accept only 101 for the upgrade, JSON for `initialize` and 202 for other POSTs to `/acp`; fail the call on a
          200 with HTML.
        harm: hang
        level: should
        edition: 2
        from: acp
        basis: advice
        observed: It answers these with 101 or 202 and `initialize` with JSON
      6:
        text: Events that come in one burst with the end of their stream are all yielded.
        breach: The last events before a stream's end are lost
        fix: Queue the stream's end behind its events, so that the consumer gets all that was received first.
        harm: data
        edition: 2
        basis: advice
        source: https://github.com/graphql-hive/gateway/issues/2259
        note: Otherwise the stream's last events are lost without a sign.
      7:
        text: >-
          A response is read in any framing that HTTP/1.1 allows, whatever its chunks, interim responses and letter case
          of header names.
        breach: A valid HTTP/1.1 response is refused or misread
        fix: >-
          Skip 1xx responses, allow any header case, chunk extensions, no reason phrase and a body that ends with its
          socket; decode UTF-8 across chunks.
        edition: 2
        from: acp
        basis: spec
        cites: {rfc9110: "5.1, 15.2", rfc9112: "4, 6.3, 7, 7.1"}
        source: https://github.com/snoyberg/http-client/issues/521
      8:
        text: A redirect SHOULD NOT turn a write into a read.
        breach: A redirect turns a write into a read
        fix: >-
          Don't follow a 301 or 302 for a write with a GET: keep the method and body, or give the caller the redirect or
          an error.
        harm: data
        level: should
        edition: 2
        basis: advice
        note: RFC 9110 15.4 allows a client to follow a 301 or a 302 with a GET.
      9:
        text: A reply that is cut short of its length, or of its last chunk, is no success.
        breach: A truncated reply passes for a success
        fix: >-
          Fail the call, or the reading of its body, if the socket ends before `Content-Length` bytes or before the last
          chunk.
        harm: data
        edition: 2
        basis: spec
        cites: {rfc9112: "8"}
      10:
        text: A 429, 502 or 503 in answer to the upgrade or to `initialize` SHOULD fail a typed client's call.
        breach: A gateway's refusal while connecting doesn't fail the call
        fix: >-
          Check the HTTP status of the upgrade and of `initialize`, and fail the waiting call on a 429, 502 or 503,
          whatever the body is.
        reliesOn: middleboxes.5
        harm: hang
        level: should
        edition: 2
        from: acp
        basis: advice
        note: Otherwise the call hangs. ACP's RFD doesn't speak of gateways.
      11:
        text: A response SHOULD be read behind 12 KB of headers, and however a proxy words a stream's type and coding.
        breach: Large or differently spelled response headers are refused
        fix: >-
          Allow at least 16 KiB of headers, match `text/event-stream` in any case and with parameters, and accept
          `Content-Encoding: identity`.
        level: should
        edition: 2
        from: acp
        basis: advice
        source:
          - https://github.com/Azure/fetch-event-source/issues/1
          - https://github.com/iprak/yahoofinance/pull/173
        note: RFC 9110 lets a client limit the size of headers. It treats these spellings of a media type as equal.
      12:
        text: A 101 that doesn't complete the WebSocket handshake fails the call, and no message is sent on its socket.
        breach: A 101 is accepted although its headers don't complete the handshake
        fix: >-
          Check `Upgrade`, `Connection` and `Sec-WebSocket-Accept`, and refuse a subprotocol or an extension that you
          didn't offer.
        edition: 3
        from: acp
        basis: spec
        cites: {rfc6455: "4.1"}
