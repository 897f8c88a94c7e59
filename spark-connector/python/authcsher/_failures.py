"""Makes PySpark raise the package's errors, since writes and queries go through it."""

from __future__ import annotations

import json
import sys
from contextlib import suppress
from importlib import import_module
from typing import Any

from pyspark.errors.exceptions import captured

from authcsher import errors

_ERRORS = {
    "io.authcsher.lake.AuthCsherException": errors.AuthCsherError,
    "io.authcsher.lake.InvalidInputException": errors.InvalidInputError,
    "io.authcsher.lake.DeniedException": errors.DeniedError,
    "io.authcsher.lake.IntegrityException": errors.IntegrityError,
    "io.authcsher.lake.RejectedException": errors.RejectedError,
}


def convert_all() -> None:
    _convert_local()
    # Spark Connect's client is optional, and fails in several ways if its packages do not suit it.
    with suppress(Exception):
        _convert_remote(import_module("pyspark.errors.exceptions.connect"))


def _convert_local() -> None:
    as_spark = captured.convert_exception

    def convert(thrown: Any) -> Any:
        sparks = as_spark(thrown)
        cause = None if isinstance(sparks, captured.StreamingQueryException) else thrown
        while cause is not None:
            error = _ERRORS.get(cause.getClass().getName())
            if error is not None:
                return error(cause.getMessage())
            cause = cause.getCause()
        return sparks

    setattr(captured, "convert_exception", convert)  # noqa: B010


def _convert_remote(connect: Any) -> None:
    as_spark = connect.convert_exception

    def convert(info: Any, message: str, *details: Any, **named: Any) -> Any:
        sparks = as_spark(info, message, *details, **named)
        if isinstance(sparks, connect.StreamingQueryException):
            return sparks
        # A server of Spark 3 sends no causes.
        causes = details[0].errors if details and details[0] else []
        chain = [(cause.error_type_hierarchy, cause.message) for cause in causes]
        for classes, text in [*chain, (json.loads(info.metadata.get("classes", "[]")), message)]:
            if classes and classes[0] in _ERRORS:
                return _ERRORS[classes[0]](text)
        return sparks

    # The client keeps the function that it found when it was imported.
    client = sys.modules.get("pyspark.sql.connect.client.core")
    for module in filter(None, (connect, client)):
        setattr(module, "convert_exception", convert)  # noqa: B010
