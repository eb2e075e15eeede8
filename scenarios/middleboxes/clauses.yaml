clauses:
  - id: middleboxes
    from: qwen
    rules:
      1:
        text: A stream that is compressed unasked gives its events or an error, and never silence or a clean end.
        edition: 2
        from: acp
        source:
          - RFC 9110 8.4
          - https://github.com/btubbs/sseclient/issues/36
      2:
        text: A transport decodes the compression that it offers, and yields each event as it comes.
        edition: 2
        from: acp
        source:
          - RFC 9110 12.5.3
          - https://github.com/btubbs/sseclient/issues/27
      3:
        text: A reply that is compressed unasked SHOULD be decoded, or fail the call.
        level: should
        edition: 2
        source: RFC 9110 12.5.3
      4:
        text: >-
          A 429, 502, 503 or 504 SHOULD be the call's response, with its headers, also when it answers the upgrade or
          the `initialize` that the call needed.
        level: should
        edition: 2
        source:
          - RFC 9110 10.2.3
          - https://github.com/smart-mcp-proxy/mcpproxy-go/pull/1042
      5:
        text: A web page in place of the answer to an upgrade or an ACP request SHOULD fail the call.
        level: should
        edition: 2
        from: acp
        source: https://agentclientprotocol.com/rfds/streamable-http-websocket-transport
        observed: It answers these with 101 or 202 and `initialize` with JSON
      6:
        text: Events that come in one burst with the end of their stream are all yielded.
        edition: 2
        source: https://github.com/graphql-hive/gateway/issues/2259
      7:
        text: >-
          A response SHOULD be read in any form that HTTP/1.1 allows, whatever its chunks, interim responses and
          spelling of headers.
        level: should
        edition: 2
        from: acp
        source:
          - RFC 9112
          - https://github.com/Azure/fetch-event-source/issues/1
          - https://github.com/snoyberg/http-client/issues/521
          - https://github.com/iprak/yahoofinance/pull/173
      8:
        text: A redirect SHOULD NOT turn a write into a read.
        level: should
        edition: 2
        source: RFC 9110 15.4
      9:
        text: A reply that is cut short of its length, or of its last chunk, is no success.
        edition: 2
        source: RFC 9112 8
      10:
        text: A 429, 502 or 503 in answer to the upgrade or to `initialize` SHOULD fail a typed client's call.
        level: should
        edition: 2
        from: acp
        source: https://agentclientprotocol.com/rfds/streamable-http-websocket-transport
