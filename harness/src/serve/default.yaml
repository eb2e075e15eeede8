# What `serve` does with a prompt that no rule of the user's script matches.
rules:
  - when: [permission, WRITE_FILE]
    steps:
      - say: "I need your permission to write a file. "
      - ask: {title: Write notes.txt, kind: edit, refused: "Then I'll leave it alone."}
      - say: The file is written.
  - when: [fail, MODEL_FAIL]
    steps:
      - fail: The model failed, as you asked
  - when: hang
    steps:
      - say: This turn lasts until you cancel it.
      - hang
  - steps:
      - say: >-
          Hello from the fake daemon. You said: $prompt
