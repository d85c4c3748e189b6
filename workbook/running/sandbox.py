"""Starting students' processes: forked in a sandbox, in a sandbox each, or with none."""

import contextlib
import os
import shutil
import socket
import struct
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import helpers
from helpers import DataError, datasets

from ..paths import PACKAGE, STUDENT_PARTS
from . import bubblewrap
from .process import Family, Interrupted, Launch, Process

__all__ = ["Launch", "NoSandbox", "copy_runtime", "launcher"]

SINGLE = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1")
SETTINGS = SINGLE | {
    "TQDM_DISABLE": "1",
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
    "PYTHONDONTWRITEBYTECODE": "1",
}


class NoSandbox(DataError):
    """No sandbox can be had here. The message says how to get one."""


def copy_runtime(folder: Path, data: Sequence[str] | None = None) -> None:
    """Copy `helpers`, the student's parts of `workbook` and the named data sets (by default all)."""
    ignore = shutil.ignore_patterns("__pycache__", "data")
    shutil.copytree(Path(helpers.__file__).parent, folder / "helpers", ignore=ignore)
    (folder / "workbook").mkdir()
    for part in STUDENT_PARTS:
        if (PACKAGE / part).is_dir():
            shutil.copytree(PACKAGE / part, folder / "workbook" / part, ignore=ignore)
        else:
            shutil.copy(PACKAGE / part, folder / "workbook")
    for card in datasets.BUNDLED.glob("*/README.md"):
        if data is None or card.parent.name in data:
            shutil.copytree(card.parent, folder / "helpers/data" / card.parent.name)


def _spawn(command: list[str], folder: Path, environment: dict[str, str] | None = None) -> Process:
    pipe = subprocess.PIPE
    child = subprocess.Popen(
        command,
        stdin=pipe,
        stdout=pipe,
        stderr=subprocess.DEVNULL,
        cwd=folder,
        env=environment,
        start_new_session=True,
    )
    assert child.stdout and child.stdin
    family = Family(child.pid)
    return Process(child.stdout, child.stdin, family.kill, family.usage, child.wait, child.wait)


@contextlib.contextmanager
def _fork_server(command: list[str], modules: Sequence[str]) -> Iterator[Launch]:
    control, theirs = socket.socketpair()
    with theirs:
        quiet = subprocess.DEVNULL
        template = subprocess.Popen(
            [*command, "-m", "workbook.running.template", *modules],
            stdin=theirs.fileno(),
            stdout=quiet,
            stderr=quiet,
            start_new_session=True,
        )
    lock = threading.Lock()

    def launch() -> Process:
        (talk, their_talk), (news, their_news) = socket.socketpair(), socket.socketpair()
        # The kernel then names the sender, by the number that it has outside the sandbox.
        news.setsockopt(socket.SOL_SOCKET, socket.SO_PASSCRED, 1)

        def wait() -> int | None:
            return int(code) if (code := news.recv(8)) else None

        with talk:
            try:
                with their_talk, their_news, lock:
                    socket.send_fds(control, [b"!"], [their_talk.fileno(), their_news.fileno()])
                ((_, _, sender),) = news.recvmsg(1, socket.CMSG_SPACE(12))[1]
                family = Family(struct.unpack("iII", sender)[0] or -1, alone=True)
            except (OSError, ValueError, DataError):
                news.close()
                raise Interrupted from None
            return Process(
                talk.makefile("rb"), talk.makefile("wb"), family.kill, family.usage, wait, news.close
            )

    try:
        yield launch
    finally:
        control.close()
        template.kill()
        template.wait()


def _works(launch: Launch) -> bool:
    try:
        with contextlib.closing(launch()) as process:
            return b"ready" in process.reader.readline(100)
    except (OSError, Interrupted):
        return False


@contextlib.contextmanager
def _ending_all(launch: Launch) -> Iterator[Launch]:
    """On leaving, kill every runner and start no more."""
    kills, ended = list[Callable[[], None]](), threading.Event()

    def tracked() -> Process:
        if ended.is_set():
            raise Interrupted
        kills.append((process := launch()).kill)
        if ended.is_set():
            process.kill()
        return process

    try:
        yield tracked
    finally:
        ended.set()
        for kill in kills:
            kill()


@contextlib.contextmanager
def launcher(
    sandbox: bool = True,
    modules: Sequence[str] = (),
    private: Sequence[Path] = (),
    meanwhile: Callable[[], object] = lambda: None,
) -> Iterator[Launch]:
    """A function that starts a runner. `modules` are imported ahead, and `private` paths stay hidden.

    `meanwhile` is work for this process to do while the sandbox imports its libraries on another core.
    """
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
        runtime = Path(name)
        copy_runtime(runtime)
        (runtime / "empty").mkdir()
        runner = ["-m", "workbook.running.runner"]
        if not sandbox:
            environment = os.environ | SETTINGS | {"PYTHONPATH": name}
            with _ending_all(
                lambda: _spawn([sys.executable, *runner], Path(tempfile.mkdtemp(dir=name)), environment)
            ) as launch:
                yield launch
            return
        if sys.platform == "linux" and shutil.which("bwrap"):
            command = bubblewrap.command(runtime, private, SETTINGS)
            with _fork_server(command, modules) as fork:
                meanwhile()
                # Some systems forbid namespaces inside namespaces. Then each gets its own bubblewrap.
                for way in (fork, lambda: _spawn([*command, *runner, "restricted"], runtime)):
                    if _works(way):
                        with _ending_all(way) as launch:
                            yield launch
                        return
        raise NoSandbox(f"There is no sandbox for students' code here. {bubblewrap.advice()}")
