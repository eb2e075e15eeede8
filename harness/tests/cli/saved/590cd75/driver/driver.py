"""Speaks the driver protocol for the transport in transport.py. It only relays."""

import asyncio
import json
import os
import sys
import threading
from collections.abc import AsyncGenerator, Coroutine
from dataclasses import dataclass
from typing import Any

from transport import ClosedError, Event, HttpError, RestTransport

Json = dict[str, Any]
Task = asyncio.Task[Json]

KINDS = {
    ClosedError: "closed",
    asyncio.CancelledError: "aborted",
    TimeoutError: "timeout",
    HttpError: "http",
}


@dataclass
class Target:
    """A call, or a subscription with its latest `next`."""

    owner: str
    events: AsyncGenerator[Event, None] | None = None
    task: Task | None = None

    def start(self, work: Coroutine[Any, Any, Json]) -> Task:
        self.task = asyncio.create_task(work)
        return self.task

    def abort(self) -> Task:
        """Cancels what is running, and then closes the generator, as Python's `aclosing` would."""
        if self.task:
            self.task.cancel()
        return self.start(self._close(self.task))

    async def _close(self, running: Task | None) -> Json:
        if running:
            await asyncio.wait([running])
        if self.events:
            await self.events.aclose()
        return {}

    async def read(self, earlier: Task | None) -> Json:
        assert self.events, "not a subscription"
        if earlier and not earlier.done():
            await asyncio.wait([earlier])
        event = await anext(self.events, None)
        return {"done": True} if event is None else {"event": event}


class Driver:
    def __init__(self) -> None:
        self.transports: dict[str, RestTransport] = {}
        self.targets: dict[str, Target] = {}

    def receive(self, line: bytes) -> None:
        """Registers the request's handle at once, and answers when there is an answer."""
        request = json.loads(line)
        try:
            outcome = self.dispatch(request["method"], request["params"])
        except LookupError as cause:
            answer(request["id"], error={"code": -32603, "message": f"unknown {cause}"})
            return
        if isinstance(outcome, dict):
            answer(request["id"], result=outcome)
        else:
            outcome.add_done_callback(lambda task: settle(request["id"], task))

    def dispatch(self, method: str, params: Json) -> Json | Task:
        match method:
            case "hello":
                return {"version": 1, "name": "python-rest", "transports": ["rest"], "features": []}
            case "create":
                transport = RestTransport(params["baseUrl"], params.get("token"))
                self.transports[params["transport"]] = transport
            case "state":
                transport = self.transports[params["transport"]]
                return {
                    "type": transport.type,
                    "supportsReplay": transport.supports_replay,
                    "connected": transport.connected,
                }
            case "fetch":
                call = self.targets[params["call"]] = Target(params["transport"])
                task = call.start(fetch(self.transports[call.owner], params))
                if params.get("aborted"):
                    task.cancel()
                return task
            case "subscribe":
                events = self.transports[params["transport"]].subscribe_events(
                    params["sessionId"],
                    params.get("lastEventId"),
                    params.get("maxQueued"),
                    params.get("connectTimeoutMs"),
                )
                self.targets[params["subscription"]] = Target(params["transport"], events)
            case "next":
                subscription = self.targets[params["subscription"]]
                return subscription.start(subscription.read(subscription.task))
            case "abort":
                self.targets[params["target"]].abort()
            case "leave":
                return self.targets[params["subscription"]].abort()
            case "dispose":
                self.transports[params["transport"]].dispose()
            case "release":
                self.release(params["transport"])
            case _:
                raise LookupError(method)
        return {}

    def release(self, owner: str) -> None:
        for handle in [handle for handle, target in self.targets.items() if target.owner == owner]:
            self.targets.pop(handle).abort()
        if transport := self.transports.pop(owner, None):
            transport.dispose()


async def fetch(transport: RestTransport, params: Json) -> Json:
    body = params.get("body", "").encode()
    response = await transport.fetch(
        params["method"], params["url"], params["headers"], body, params.get("timeoutMs")
    )
    result = {
        "status": response.status,
        "ok": response.ok,
        "headers": {name.lower(): value for name, value in response.headers.items()},
        "body": "" if params.get("discardBody") else response.body.decode(errors="replace"),
    }
    if "readHeaders" in params:
        result["read"] = {name: response.headers[name] for name in params["readHeaders"]}
    return result


def settle(request_id: int, task: Task) -> None:
    thrown = asyncio.CancelledError("aborted") if task.cancelled() else task.exception()
    if thrown is None:
        answer(request_id, result=task.result())
        return
    data: Json = {"kind": KINDS.get(type(thrown), "other")}
    if isinstance(thrown, HttpError):
        data["status"] = thrown.status
    answer(request_id, error={"code": 1, "message": repr(thrown), "data": data})


def answer(request_id: int, **outcome: Json) -> None:
    print(json.dumps({"jsonrpc": "2.0", "id": request_id, **outcome}), flush=True)


def main() -> None:
    loop, driver = asyncio.new_event_loop(), Driver()

    def finish() -> None:
        os._exit(0)  # at once, whatever is pending

    def read_requests() -> None:
        for line in sys.stdin.buffer:
            loop.call_soon_threadsafe(driver.receive, line)
        loop.call_soon_threadsafe(finish)

    threading.Thread(target=read_requests, daemon=True).start()
    loop.run_forever()


if __name__ == "__main__":
    main()
