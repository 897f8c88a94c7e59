"""The way to the connector's classes."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from py4j.java_gateway import JavaClass
from pyspark.errors.exceptions import captured
from pyspark.sql import SparkSession

from authcsher import errors

_ERRORS = {
    "AuthCsherException": errors.AuthCsherError,
    "InvalidInputException": errors.InvalidInputError,
    "DeniedException": errors.DeniedError,
    "IntegrityException": errors.IntegrityError,
    "RejectedException": errors.RejectedError,
}


def _gateway() -> Any:
    return SparkSession.active().sparkContext._gateway


def connector(name: str) -> Any:
    """Gives a class of the connector."""
    found = getattr(_gateway().jvm.io.authcsher.spark, name)
    if not isinstance(found, JavaClass):
        raise errors.InvalidInputError(
            "This session lacks the connector. Start a new process, and make the session with"
            " authcsher.configure(SparkSession.builder), or pass authcsher.jar() in --jars."
        )
    return found


def _convert(thrown: Any) -> Any:
    """Returns our error if one caused the failure, and otherwise what PySpark would raise."""
    sparks = _convert_as_spark(thrown)
    cause = None if isinstance(sparks, captured.StreamingQueryException) else thrown
    while cause is not None:
        error = _ERRORS.get(cause.getClass().getName().removeprefix("io.authcsher.lake."))
        if error is not None:
            return error(cause.getMessage())
        cause = cause.getCause()
    return sparks


# Writes and SQL reach the connector through PySpark, which passes every failure to this function.
_convert_as_spark = captured.convert_exception
setattr(captured, "convert_exception", _convert)  # noqa: B010


def array(java_type: str, values: Iterable[object]) -> Any:
    items = list(values)
    result = _gateway().new_array(getattr(_gateway().jvm, java_type), len(items))
    for position, item in enumerate(items):
        result[position] = item
    return result
