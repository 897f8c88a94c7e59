"""A Java process of a connection's own, which asks the service and opens its results."""

from __future__ import annotations

import json
import os
import subprocess
import weakref
from collections.abc import Callable, Mapping
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

import pyspark

from authcsher import _dbapi_errors as errors
from authcsher._progress import Progress
from authcsher._values import decode

_ERRORS = {
    "io.authcsher.lake.InvalidInputException": errors.ProgrammingError,
    "io.authcsher.lake.DeniedException": errors.DeniedError,
    "io.authcsher.lake.IntegrityException": errors.IntegrityError,
    "io.authcsher.lake.RejectedException": errors.RejectedError,
}
# On Java 17, Spark needs these packages to be opened.
_OPENS = (
    "java.lang",
    "java.lang.invoke",
    "java.net",
    "java.nio",
    "java.util",
    "jdk.internal.ref",
    "sun.nio.ch",
    "sun.util.calendar",
)
_SECONDS_TO_END = 30


class Bridge:
    """Starts the process when it is needed, and again after an interrupt has ended it."""

    def __init__(self, jar: str, greeting: Mapping[str, object]) -> None:
        self._jar = jar
        self._greeting = greeting
        self._process: subprocess.Popen[bytes] | None = None
        self._stop: Callable[[], object] = lambda: None
        self._start()

    def call(
        self, name: str, told: Callable[[str], None] = lambda request: None, **fields: object
    ) -> tuple[Any, list[tuple[Any, ...]]]:
        """Gives the call's result and its rows. A query's id is told before the query is sent."""
        process = self._process or self._start()
        try:
            with closing(Progress()) as progress:
                last, rows = _exchange(process, {"name": name, **fields}, told, progress)
        except BaseException:
            # The process then cancels its query, and no half-read reply can pass for the next.
            self.close()
            raise
        if "error" in last:
            hint = " If the service has a result, execute with resume=cursor.request fetches it."
            error = _ERRORS.get(last["error"], errors.OperationalError)
            raise error(last["message"] + (hint if last["kept"] else ""))
        return last["result"], rows

    def close(self) -> None:
        self._process = None
        self._stop()

    def _start(self) -> subprocess.Popen[bytes]:
        try:
            # In a session of its own it does not get the terminal's Ctrl-C, and has time to cancel.
            process = subprocess.Popen(
                _command(self._jar),
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                start_new_session=True,
            )
        except OSError as failure:
            raise errors.InterfaceError(
                f"Could not start Java ({failure}). Install Java 17 or later, or set JAVA_HOME."
            ) from failure
        self._process = process
        self._stop = weakref.finalize(self, _end, process)
        try:
            self.call("connect", lambda request: None, **self._greeting)
        except errors.Error:
            self.close()
            raise
        return process


def _command(jar: str) -> list[str]:
    java_home = os.environ.get("JAVA_HOME")
    jars = Path(pyspark.__file__).with_name("jars")
    if not jars.is_dir():
        jars = Path(os.environ.get("SPARK_HOME", jars.parent), "jars")
    return [
        str(Path(java_home, "bin", "java")) if java_home else "java",
        *(f"--add-opens=java.base/{package}=ALL-UNNAMED" for package in _OPENS),
        "-Dlog4j2.configurationFile=classpath:io/authcsher/spark/internal/client/log4j2.properties",
        *("-cp", f"{jar}{os.pathsep}{jars / '*'}"),
        "io.authcsher.spark.internal.client.PythonBridge",
    ]


def _exchange(
    process: subprocess.Popen[bytes],
    call: Mapping[str, object],
    told: Callable[[str], None],
    progress: Progress,
) -> tuple[dict[str, Any], list[tuple[Any, ...]]]:
    assert process.stdin and process.stdout
    with suppress(BrokenPipeError):
        process.stdin.write(json.dumps(call).encode() + b"\n")
        process.stdin.flush()
    rows = []
    for line in process.stdout:
        # Java itself may print a warning here, and a process that dies may leave half a line.
        if line.startswith(b"[") and line.endswith(b"]\n"):
            rows.append(tuple(json.loads(line, object_hook=decode)))
        elif line.startswith(b"{") and line.endswith(b"}\n"):
            message = json.loads(line)
            if "progress" in message:
                progress.show(*message["progress"])
            elif "request" in message:
                told(message["request"])
            else:
                return message, rows
    raise errors.InterfaceError(
        "The connection's Java process ended, for the reason on standard error. It needs Java 17"
        " or later."
    )


def _end(process: subprocess.Popen[bytes]) -> None:
    for pipe in filter(None, (process.stdin, process.stdout)):
        with suppress(BrokenPipeError):
            pipe.close()
    try:
        process.wait(_SECONDS_TO_END)
    except subprocess.TimeoutExpired:
        process.kill()
        process.wait()
