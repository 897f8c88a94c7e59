"""Reaches the connector's classes in Spark's JVM."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from py4j.java_gateway import JavaClass
from pyspark.sql import SparkSession

from authcsher import errors


def jar() -> str:
    """Returns the path of the connector's jar, for --jars or spark.jars."""
    return str(Path(__file__).with_name("authcsher-spark.jar"))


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


def array(java_type: str, values: Iterable[object]) -> Any:
    items = list(values)
    result = _gateway().new_array(getattr(_gateway().jvm, java_type), len(items))
    for position, item in enumerate(items):
        result[position] = item
    return result
