"""Sends one prompt to a qwen-code daemon over REST, and prints the agent's answer.

Check it with: daemon-conformance run --program 'python3 ask.py'
"""

import json
import os
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from http.client import HTTPException, HTTPResponse
from typing import Any
from urllib.error import HTTPError
from urllib.request import Request, urlopen

# A live stream has a heartbeat every 15 s.
TIMEOUT_SECONDS = 30
MAX_RECONNECTS = 3


def send(method: str, path: str, body: object = None, cursor: int | None = None) -> HTTPResponse:
    data = None if body is None else json.dumps(body).encode()
    headers = {"Content-Type": "application/json"}
    if cursor is not None:
        headers["Last-Event-ID"] = str(cursor)
    request = Request(os.environ["DAEMON_URL"] + path, data, headers, method=method)
    # An ordinary header would follow a redirect to another host.
    request.add_unredirected_header("Authorization", f"Bearer {os.environ['DAEMON_TOKEN']}")
    response: HTTPResponse = urlopen(request, timeout=TIMEOUT_SECONDS)
    return response


def read_events(stream: HTTPResponse) -> Iterator[Any]:
    """Yields each whole event of a stream. Only a blank line completes one."""
    data: list[bytes] = []
    for line in stream:
        if line.startswith(b"data:"):
            data.append(line.removeprefix(b"data:"))
        elif line in (b"\n", b"\r\n") and data:
            yield json.loads(b"".join(data))
            data = []


def follow(session: str, cursor: int) -> Iterator[Any]:
    """Yields the session's events after the cursor, and resumes a stream that is lost."""
    failures = 0
    while failures <= MAX_RECONNECTS:
        try:
            for event in read_events(send("GET", f"{session}/events", cursor=cursor)):
                if "id" in event:
                    cursor, failures = event["id"], 0
                yield event
        except HTTPError:
            raise
        except (OSError, HTTPException) as error:
            print(f"lost the stream: {error}", file=sys.stderr)
        failures += 1
        time.sleep(failures / 2)


def read_answer(session: str, receipt: dict[str, Any]) -> str:
    """Waits for the end of the turn that the receipt names. Other clients may have turns too."""
    chunks = []
    for event in follow(session, receipt["lastEventId"]):
        kind, data = event["type"], event["data"]
        if kind in ("state_resync_required", "session_died", "session_closed"):
            sys.exit(f"the turn is lost: {kind}")
        if event.get("promptId") != receipt["promptId"]:
            continue
        if kind == "session_update" and data["update"]["sessionUpdate"] == "agent_message_chunk":
            chunks.append(data["update"]["content"].get("text", ""))
        elif kind == "permission_request":
            # It is refused, unless another client has voted first.
            with suppress(HTTPError):
                vote = {"outcome": {"outcome": "cancelled"}}
                send("POST", f"{session}/permission/{data['requestId']}", vote)
        elif kind == "turn_complete" and data["stopReason"] == "end_turn":
            # A chunk may end in the middle of a surrogate pair, which UTF-16 joins again.
            return "".join(chunks).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        elif kind in ("turn_complete", "turn_error"):
            sys.exit(f"the turn ended badly: {data}")
    sys.exit("the daemon is gone")


def main() -> None:
    created = json.load(send("POST", "/session", {"sessionScope": "thread"}))
    session = f"/session/{created['sessionId']}"
    prompt = {"prompt": [{"type": "text", "text": os.environ["DAEMON_PROMPT"]}]}
    # This is never sent again: a prompt whose reply is lost may be running.
    receipt = json.load(send("POST", f"{session}/prompt", prompt))
    try:
        print(read_answer(session, receipt))
    except KeyboardInterrupt:
        send("DELETE", f"{session}/pending-prompts/{receipt['promptId']}")
        sys.exit(130)


if __name__ == "__main__":
    try:
        main()
    except (OSError, HTTPException) as error:
        sys.exit(f"error: {error}")
