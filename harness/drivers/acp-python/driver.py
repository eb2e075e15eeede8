"""Speaks the driver protocol for PyPI's agent-client-protocol. It only relays."""

import asyncio
import json
import os
import sys
import threading
from collections.abc import Coroutine, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from pydantic import BaseModel
from pydantic_core import to_jsonable_python

from operations import OPERATIONS

if TYPE_CHECKING:
    from subject import Subject

Json = dict[str, Any]

HELLO = {
    "version": 1,
    "name": "agent-client-protocol (Python)",
    "transports": ["acp-http", "acp-ws"],
    "operations": OPERATIONS,
    "echo": True,
}


class Driver:
    def __init__(self) -> None:
        self.subjects: dict[str, Subject] = {}
        # Each running task, with the transport that it works for.
        self.tasks: dict[asyncio.Task[Json], str | None] = {}

    def receive(self, line: bytes) -> None:
        with any_depth():
            request = json.loads(line)
        try:
            outcome = self.dispatch(request["method"], request["params"])
        except LookupError as cause:
            answer(request["id"], error={"code": -32603, "message": f"unknown {cause}"})
            return
        if isinstance(outcome, dict):
            answer(request["id"], result=outcome)
        else:
            task = self.start(outcome, request["params"].get("transport"))
            task.add_done_callback(lambda task: settle(request["id"], task))

    def dispatch(self, method: str, params: Json) -> Json | Coroutine[Any, Any, Json]:
        match method:
            case "hello":
                return HELLO
            case "echo":
                return {"value": params["value"]}
            case "create":
                # Loading the SDK takes seconds, too long for `hello` on a busy machine.
                from subject import Subject

                self.subjects[params["transport"]] = Subject(params)
            case "call":
                return self.subjects[params["transport"]].call(params["method"], params["params"])
            case "incoming":
                return self.subjects[params["transport"]].callbacks.unread.get()
            case "respond":
                for subject in self.subjects.values():
                    if params["request"] in subject.callbacks.handlers:
                        return subject.callbacks.respond(params["request"], params.get("result"))
                raise LookupError(params["request"])
            case "dispose":
                return self.subjects[params["transport"]].close()
            case "release":
                self.release(params["transport"])
            case _:
                raise LookupError(method)
        return {}

    def start(self, work: Coroutine[Any, Any, Json], owner: str | None) -> asyncio.Task[Json]:
        task = asyncio.create_task(work)
        self.tasks[task] = owner
        task.add_done_callback(self.tasks.pop)
        return task

    def release(self, transport: str) -> None:
        if subject := self.subjects.pop(transport, None):
            self.start(subject.close(), None)
        for task, owner in self.tasks.items():
            if owner == transport:
                task.cancel()


@contextmanager
def any_depth() -> Iterator[None]:
    """Lets the driver's own JSON nest deeply, while the SDK keeps Python's default limit."""
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(limit + 2048)
    try:
        yield
    finally:
        sys.setrecursionlimit(limit)


def plain(value: object) -> object:
    if isinstance(value, BaseModel):
        # Not `mode="json"`, which refuses lone surrogates and deep values that the model holds.
        return value.model_dump(by_alias=True, exclude_none=True, exclude_unset=True)
    return to_jsonable_python(value)


def settle(request_id: int, task: asyncio.Task[Json]) -> None:
    try:
        answer(request_id, result=task.result())
    except (Exception, asyncio.CancelledError) as thrown:
        answer(request_id, error={"code": 1, "message": repr(thrown), "data": {"kind": "other"}})


def answer(request_id: int, **outcome: Json) -> None:
    message = {"jsonrpc": "2.0", "id": request_id, **outcome}
    with any_depth():
        print(json.dumps(message, default=plain, allow_nan=False), flush=True)


def main() -> None:
    loop, driver = asyncio.new_event_loop(), Driver()

    def read_requests() -> None:
        for line in sys.stdin.buffer:
            loop.call_soon_threadsafe(driver.receive, line)
        loop.call_soon_threadsafe(os._exit, 0)  # don't wait for pending tasks

    threading.Thread(target=read_requests, daemon=True).start()
    loop.run_forever()


if __name__ == "__main__":
    main()
