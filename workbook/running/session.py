"""Examining one notebook from outside its process, where expected values and the clock are safe."""

import json
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

from helpers import DataError

from ..checking import checker
from ..checking.calling import TOO_SLOW, Outcome
from ..checking.outcomes import Key
from ..checking.showing import UNSUPPORTED
from ..checking.verdicts import FAILED, PASSED, RECORDED, Verdict, earned, judge
from .sandbox import Launch, Process, close

MAX_REPLY = 4_000_000
MAX_RESTARTS = 5


@dataclass(frozen=True)
class Limits:
    """Seconds for a statement, for a group of cases, for all the cells, before a kill, and in all."""

    statement: float = 10
    answer: float = checker.SECONDS
    cells: float = 120
    grace: float = 3
    total: float = 600


class Lost(Exception):
    """The runner died, was killed, or said something that makes no sense."""


class Session:
    """A notebook's process. It is started again, less the statement at fault, whenever it is lost."""

    def __init__(self, launch: Launch, given: dict[str, Any], limits: Limits) -> None:
        self._launch, self._given, self._limits = launch, given, limits
        self._process: Process | None = None
        self._skip: list[list[int]] = []
        self._ends = time.monotonic() + limits.total
        self.problems: list[str] = []

    def close(self) -> None:
        """Kill the process."""
        if self._process:
            close(self._process)
        self._process = None

    @contextmanager
    def _deadline(self, seconds: float) -> Iterator[Process]:
        assert self._process
        timer = threading.Timer(seconds, self._process.kill)
        timer.daemon = True
        timer.start()
        try:
            yield self._process
        finally:
            timer.cancel()

    def _exchange(self, request: dict[str, Any] | None, seconds: float) -> dict[str, Any]:
        try:
            with self._deadline(seconds) as process:
                if request:
                    process.writer.write(json.dumps(request).encode() + b"\n")
                    process.writer.flush()
                line = process.reader.readline(MAX_REPLY)
            reply = json.loads(line)
        except (OSError, ValueError, RecursionError) as error:
            raise Lost from error
        if not isinstance(reply, dict) or _depth(reply) > 20:
            raise Lost
        return reply

    def start(self) -> None:
        """Run the cells. What went wrong is in `problems`, from the first start only."""
        limits, first = self._limits, not self.problems
        while len(self._skip) <= MAX_RESTARTS:
            self.close()
            if time.monotonic() > self._ends:
                raise DataError(f"the notebook was still running after {limits.total:g} seconds")
            self._process, at = self._launch(), None
            request = self._given | {"skip": self._skip}
            try:
                self._exchange(None, 120)
                with self._deadline(limits.cells):
                    message: Any = request | {"seconds": limits.statement, "hurry": len(self._skip) > 1}
                    while "at" in (reply := self._exchange(message, limits.statement + limits.grace)):
                        at, message = [int(number) for number in reply["at"]][:2], None
                found = [
                    f"Code cell {int(cell)}: {str(error['error'])[:80]}: {str(error['message'])[:300]}"
                    for cell, error in reply["problems"][:20]
                ]
            except (Lost, KeyError, TypeError, ValueError, OverflowError):
                if not at:
                    raise DataError("Python could not be started for this notebook") from None
                self._skip.append(at)
                found = [
                    f"Code cell {at[0]}: a statement hung, crashed or ran out of memory, and was left out."
                ]
                self.problems += found * first
                continue
            self.problems += found * first
            self.problems.sort(key=lambda text: int(text.split()[2].rstrip(":")))
            return
        raise DataError(f"the notebook hung or crashed Python more than {MAX_RESTARTS} times")

    def call(self, key: Key, group: Key) -> list[Outcome] | None:
        """An answer's outcomes on a group's cases, or None if the answer is not defined."""
        if not self._process:
            known = list(self.problems)
            self.start()
            self.problems = known
        request = {name: key[name] for name in ("name", "probe", "random")}
        request |= {"cases": group["cases"], "seconds": self._limits.answer}
        try:
            outcomes = self._exchange(request, self._limits.answer + self._limits.grace).get("outcomes", 0)
            sound = isinstance(outcomes, list) and all(isinstance(outcome, dict) for outcome in outcomes)
            if outcomes is None or (sound and len(outcomes) == len(group["cases"])):
                return outcomes
        except Lost:
            pass
        self.close()
        return [{"error": TOO_SLOW, "message": "it would not stop, or it crashed Python"}] * len(
            group["cases"]
        )


def _depth(value: Any) -> int:
    depth, level = 0, [value]
    while level := [
        v for x in level if isinstance(x, list | dict) for v in (x.values() if isinstance(x, dict) else x)
    ]:
        depth += 1
    return depth


def examine(
    launch: Launch,
    cells: list[str],
    public: Key,
    secret: Key | None = None,
    limits: Limits = Limits(),  # noqa: B008
) -> tuple[list[Verdict], list[str]]:
    """A verdict on each exercise, and the problems met in the cells.

    All text for the student comes from the public cases, before any secret one has been sent.
    So no message, however it was made, can carry a secret case back to them.
    """
    session = Session(
        launch, {"prelude": public["prelude"], "cells": cells, "files": public.get("files", {})}, limits
    )
    try:
        session.start()
        verdicts = [_verdict(session, key) for key in public["exercises"]]
        if secret:
            verdicts = [_confirm(session, *pair) for pair in zip(verdicts, secret["exercises"], strict=True)]
        return verdicts, session.problems
    finally:
        session.close()


def _verdict(session: Session, key: Key) -> Verdict:
    outcomes = []
    for group in key["groups"]:
        if (found := session.call(key, group)) is None:
            return judge(key, None)
        outcomes.append(found)
    return judge(key, outcomes)


def _confirm(session: Session, verdict: Verdict, key: Key) -> Verdict:
    """Keep a group's points only if it passes on the secret cases too."""
    tried = [group for group in key["groups"] if verdict.groups.get(group["name"])]
    if not tried:
        return verdict
    again = _verdict(session, key | {"groups": tried})
    if again.status == PASSED:
        return verdict if verdict.status != RECORDED else again
    groups = dict.fromkeys(verdict.groups, False) | again.groups
    fresh = "It passes the cases in your notebook, but not fresh ones of the same kind."
    detail = verdict.detail or (UNSUPPORTED if verdict.status == RECORDED else fresh)
    hint = verdict.hint or (again.hint if verdict.status in (PASSED, RECORDED) else "")
    return replace(
        verdict, status=FAILED, points=earned(key, groups), groups=groups, hint=hint, detail=detail
    )
