clauses:
  - id: program-answer
    from: qwen
    rules:
      1:
        text: The answer is printed as the agent wrote it, whatever its text and its chunks.
        breach: The answer's text is changed
        fix: Write each chunk as UTF-8, and add, trim and skip nothing.
        harm: data
        basis: advice
        note: Otherwise the user gets another answer than the agent gave.
      2:
        text: The answer is whole, however the wire frames its events.
        breach: Text is lost when a stream is framed in another way
        fix: Read the stream with a parser for SSE or WebSocket, which keeps an unfinished frame for the next read.
        harm: data
        basis: advice
        note: Otherwise text is lost without a sign, behind a proxy or on a slow network.
      3:
        text: An event that is no part of the answer neither ends the turn nor hides the text after it.
        breach: An unrelated event cuts the answer short
        fix: Skip each event that you don't need, and read on until your own turn ends.
        harm: data
        basis: advice
        note: Otherwise the rest of the answer is lost without a sign.
      4:
        text: After it loses its stream, a program prints the whole answer, or doesn't claim success.
        breach: Text is missing after a lost stream, yet the program succeeds
        fix: >-
          Resume with the last whole event's id in `Last-Event-ID`, or load the session again; fail at
          `state_resync_required`.
        harm: data
        basis: advice
        note: Otherwise text is lost without a sign.
      5:
        text: No part of the answer is printed twice.
        breach: A part of the answer is printed twice
        fix: Move the cursor on with each event, and after a load print only what is new.
        harm: data
        basis: advice
        note: Otherwise the user gets another answer than the agent gave.
      6:
        text: The answer has its start, which may come before the daemon has acknowledged the prompt.
        breach: The start of the answer is missing
        fix: Open the session's stream before you send the prompt, or on REST start it at the `lastEventId` of the 202.
        harm: data
        basis: advice
        note: Otherwise text is lost without a sign.
      7:
        text: Thoughts, the output of tools and the user's words SHOULD NOT be printed within the answer.
        breach: Other text is mixed into the answer
        fix: Print only the updates whose `sessionUpdate` is `agent_message_chunk`, and send the rest to stderr.
        level: should
        basis: advice
        note: Whoever reads stdout can't tell them from the answer.
      8:
        text: A surrogate pair that is split between two chunks SHOULD be printed as one character.
        breach: A character that two chunks share is garbled
        fix: Keep a high surrogate at the end of a chunk, and join it with the start of the next before you encode it.
        level: should
        basis: advice
        note: RFC 8259 leaves open what a parser makes of half a pair.
