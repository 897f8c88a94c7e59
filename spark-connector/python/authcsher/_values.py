"""Python's values as SQL literals, and the values of an answer as Python's."""

from __future__ import annotations

import base64
import numbers
from collections.abc import Callable, Mapping
from datetime import date, datetime, timedelta, timezone
from decimal import Decimal
from typing import Any

from authcsher._dbapi_errors import DataError, ProgrammingError

_EPOCH = datetime(1970, 1, 1)
_MICROSECOND = timedelta(microseconds=1)
_MAX_DIGITS = 38


def _mapping(pairs: list[list[Any]]) -> dict[Any, Any] | list[tuple[Any, Any]]:
    """Gives pairs where a dict would fail or lose one: for a list as a key, or a repeated name."""
    keys = [key for key, _ in pairs]
    if any(isinstance(key, (list, dict)) for key in keys) or len(set(keys)) < len(keys):
        return [(key, value) for key, value in pairs]
    return {key: value for key, value in pairs}


_DECODERS: dict[str, Callable[[Any], object]] = {
    "bytes": base64.b64decode,
    "date": lambda days: _EPOCH.date() + timedelta(days=days),
    "decimal": Decimal,
    "float": float,
    "interval": lambda micros: micros * _MICROSECOND,
    "map": _mapping,
    "timestamp": lambda micros: _EPOCH.replace(tzinfo=timezone.utc) + micros * _MICROSECOND,
    "timestamp_ntz": lambda micros: _EPOCH + micros * _MICROSECOND,
}


def decode(tagged: dict[str, Any]) -> object:
    ((tag, content),) = tagged.items()
    try:
        return _DECODERS[tag](content)
    except OverflowError:
        raise DataError(
            f"The answer has a {tag} outside Python's years 1 to 9999. Cast it to a string."
        ) from None


def literal(value: object) -> str:
    """Gives SQL for the value, in which nothing of the value can be read as SQL."""
    if value is None:
        return "NULL"
    if isinstance(value, bool):
        return "TRUE" if value else "FALSE"
    if isinstance(value, str):
        return "'" + "".join(map(_escaped, value)) + "'"
    if isinstance(value, numbers.Integral):
        return str(int(value))
    if isinstance(value, Decimal):
        return _decimal(value)
    if isinstance(value, numbers.Real):
        return f"CAST('{float(value)!r}' AS DOUBLE)"
    if isinstance(value, (bytes, bytearray, memoryview)):
        return f"X'{bytes(value).hex()}'"
    if isinstance(value, (date, timedelta)):
        return _time(value)
    if isinstance(value, (list, tuple)):
        return f"array({', '.join(map(literal, value))})"
    if isinstance(value, Mapping):
        return f"map({', '.join(literal(each) for pair in value.items() for each in pair)})"
    raise ProgrammingError(
        f"A parameter cannot be a {type(value).__name__}. Give None, a bool, a number, a string,"
        " bytes, a date, a datetime, a timedelta, a list or a dict."
    )


def _escaped(letter: str) -> str:
    if "\ud800" <= letter <= "\udfff":
        raise ProgrammingError("A parameter has a lone surrogate, which is no text. Give bytes.")
    # Spark would replace ${name} even inside a string.
    return f"\\u{ord(letter):04x}" if letter in "'\\$" or letter < " " else letter


def _decimal(value: Decimal) -> str:
    if not value.is_finite() or abs(value.adjusted()) > _MAX_DIGITS:
        raise ProgrammingError("A Decimal parameter must be finite, with at most 38 digits.")
    return f"{value:f}BD"


def _time(value: date | timedelta) -> str:
    # pandas has a datetime for what is missing, which equals nothing.
    if value != value:
        return "NULL"
    if isinstance(value, timedelta):
        return f"INTERVAL {value // _MICROSECOND} MICROSECONDS"
    if not isinstance(value, datetime):
        return f"DATE'{date.isoformat(value)}'"
    kind = "TIMESTAMP_NTZ" if value.utcoffset() is None else "TIMESTAMP_LTZ"
    return f"{kind}'{datetime.isoformat(value)}'"
