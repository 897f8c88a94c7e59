"""DB-API 2.0 for an application that asks the consumer's service. It needs no Spark session."""

from __future__ import annotations

import datetime
import html
import json
import os
import re
import threading
import uuid
import warnings
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, NamedTuple

from authcsher._bridge import Bridge
from authcsher._dbapi_errors import (
    DatabaseError,
    DataError,
    DeniedError,
    Error,
    IntegrityError,
    InterfaceError,
    InternalError,
    NotSupportedError,
    OperationalError,
    ProgrammingError,
    RejectedError,
    Warning,
)
from authcsher._jvm import jar
from authcsher._values import literal

__all__ = [
    "BINARY",
    "DATETIME",
    "NUMBER",
    "ROWID",
    "STRING",
    "Binary",
    "Column",
    "Connection",
    "Cursor",
    "DataError",
    "DatabaseError",
    "Date",
    "DateFromTicks",
    "DeniedError",
    "Error",
    "IntegrityError",
    "InterfaceError",
    "InternalError",
    "NotSupportedError",
    "OperationalError",
    "ProgrammingError",
    "RejectedError",
    "Table",
    "Time",
    "TimeFromTicks",
    "Timestamp",
    "TimestampFromTicks",
    "Warning",
    "apilevel",
    "connect",
    "paramstyle",
    "threadsafety",
]

apilevel = "2.0"
threadsafety = 2
paramstyle = "qmark"

Row = tuple[Any, ...]
_ROWS_SHOWN = 50


class _TypeObject:
    """Equals the type code of each of its SQL types, whatever their precision."""

    def __init__(self, *names: str) -> None:
        self._names = names

    def __eq__(self, code: object) -> bool:
        return code is self or (isinstance(code, str) and re.split("[( ]", code)[0] in self._names)

    def __hash__(self) -> int:
        return hash(self._names)


STRING = _TypeObject("string", "char", "varchar")
BINARY = _TypeObject("binary")
NUMBER = _TypeObject("tinyint", "smallint", "int", "bigint", "float", "double", "decimal")
DATETIME = _TypeObject("date", "timestamp", "timestamp_ntz")
ROWID = _TypeObject()

Binary = bytes
Date = datetime.date
Time = datetime.time
Timestamp = datetime.datetime
DateFromTicks = datetime.date.fromtimestamp
TimestampFromTicks = datetime.datetime.fromtimestamp


def TimeFromTicks(ticks: float) -> datetime.time:
    return TimestampFromTicks(ticks).time()


class Column(NamedTuple):
    """An item of a cursor's description. The type code is the SQL type, such as decimal(12,2)."""

    name: str
    type_code: str
    display_size: None = None
    internal_size: None = None
    precision: int | None = None
    scale: int | None = None
    null_ok: None = None


@dataclass(frozen=True)
class Table:
    """A granted table: each column's SQL type, and each producer's rule and budget left."""

    name: str
    columns: dict[str, str]
    protected: list[str]
    rules: dict[str, str]
    budgets: dict[str, Decimal]


def connect(
    consumer: str | None = None,
    *,
    home: str | os.PathLike[str] | None = None,
    application: str | None = None,
    epsilon: float | Decimal | None = None,
    person_records: int | None = None,
    settings: Mapping[str, str] | None = None,
) -> Connection:
    """Connects to the service at a URL, or else at the one in the home's setting consumer.

    The home is the application's own: by default AUTHCSHER_HOME, or ~/.authcsher. Under a private
    rule, epsilon and person_records hold for every query that does not give its own.
    """
    overrides = {**(settings or {}), **({} if consumer is None else {"consumer": consumer})}
    folder = None if home is None else os.path.abspath(os.path.expanduser(home))
    greeting = {"home": folder, "application": application, "settings": overrides}
    return Connection(Bridge(jar(), greeting), _options(epsilon, person_records))


class Connection:
    """A connection runs one query at a time. Leaving a with block closes it."""

    def __init__(self, bridge: Bridge, options: Mapping[str, str]) -> None:
        self._bridge: Bridge | None = bridge
        self._options = options
        self._turn = threading.Lock()

    def cursor(self) -> Cursor:
        self._open_bridge()
        return Cursor(self)

    def execute(self, operation: str, parameters: Sequence[object] = (), **options: Any) -> Cursor:
        """Gives a new cursor that has run the query, with the options of Cursor.execute."""
        return self.cursor().execute(operation, parameters, **options)

    def explain(
        self,
        operation: str,
        parameters: Sequence[object] = (),
        *,
        epsilon: float | Decimal | None = None,
        person_records: int | None = None,
    ) -> str:
        """Says what the query would disclose and cost. Nothing is run or charged."""
        query = self._query(operation, parameters, _options(epsilon, person_records))
        return str(self._call("explain", **query)[0])

    def tables(self) -> list[Table]:
        listing = json.loads(self._call("tables")[0], parse_float=Decimal)
        return [_table(each) for each in listing["tables"]]

    def commit(self) -> None:
        """Does nothing, since queries change nothing."""
        self._open_bridge()

    def rollback(self) -> None:
        """Does nothing. In particular, it gives no budget back."""
        self._open_bridge()

    def close(self) -> None:
        with self._turn:
            if self._bridge is not None:
                self._bridge.close()
            self._bridge = None

    def __enter__(self) -> Connection:
        return self

    def __exit__(self, *failure: object) -> None:
        self.close()

    def _query(
        self, sql: str, parameters: Sequence[object] | None, options: Mapping[str, str]
    ) -> dict[str, Any]:
        if not isinstance(sql, str):
            raise ProgrammingError("The query must be a string.")
        if isinstance(parameters, (str, bytes, Mapping)):
            raise ProgrammingError("Give the parameters as a list, with one for each '?'.")
        literals = [] if parameters is None else [literal(each) for each in parameters]
        return {"sql": sql, "literals": literals, "options": {**self._options, **options}}

    def _call(self, name: str, **fields: Any) -> tuple[Any, list[Row]]:
        with self._turn:
            return self._open_bridge().call(name, **fields)

    def _open_bridge(self) -> Bridge:
        if self._bridge is None:
            raise InterfaceError("The connection is closed. Connect again.")
        return self._bridge


class Cursor:
    """Holds the whole of its last answer, which was verified before any of it was decrypted.

    Beside DB-API's attributes, notes says what the producers' rules did to that answer, noised
    whether it has noise, origin what it was computed from, and request the id of the last query.
    """

    description: tuple[Column, ...] | None
    rowcount: int
    notes: list[str]
    noised: bool
    origin: str | None
    _rows: list[Row]
    _position: int

    def __init__(self, connection: Connection) -> None:
        self.connection = connection
        self.arraysize = 1
        self.request: str | None = None
        self._is_closed = False
        self._clear()

    def execute(
        self,
        operation: str,
        parameters: Sequence[object] | None = (),
        *,
        epsilon: float | Decimal | None = None,
        person_records: int | None = None,
        bounds: bool | None = None,
        resume: str | None = None,
    ) -> Cursor:
        """Runs a query and waits for it. An interrupt cancels it at the service.

        An answer with noise has NAME_error columns, unless bounds is False. With resume, the
        request of an earlier run of the same query, it fetches that result at no further cost.
        """
        self._require_open()
        self._clear()
        query = self.connection._query(operation, parameters, _options(epsilon, person_records))
        self.request = None if resume is None else _request(resume)
        answer, self._rows = self.connection._call(
            "query", told=self._note_request, request=self.request, bounds=bounds, **query
        )
        self.description = tuple(map(_column, answer["names"], answer["types"]))
        self.rowcount = len(self._rows)
        self.notes, self.noised, self.origin = answer["notes"], answer["noised"], answer["origin"]
        # If a warning is raised as an error, the service must still have the result.
        for note in self.notes:
            warnings.warn(note, Warning, stacklevel=2)
        self.connection._call("forget", request=self.request)
        return self

    def executemany(self, operation: str, seq_of_parameters: Iterable[Sequence[object]]) -> None:
        raise NotSupportedError("The service only answers queries. Call execute for each.")

    def fetchone(self) -> Row | None:
        return next(iter(self.fetchmany(1)), None)

    def fetchmany(self, size: int | None = None) -> list[Row]:
        self._require_open()
        if self.description is None:
            raise ProgrammingError("There is no answer to fetch. Call execute first.")
        count = max(0, self.arraysize if size is None else size)
        rows = self._rows[self._position : self._position + count]
        self._position += len(rows)
        return rows

    def fetchall(self) -> list[Row]:
        return self.fetchmany(len(self._rows))

    def setinputsizes(self, sizes: object) -> None:
        """Does nothing, as DB-API allows."""

    def setoutputsize(self, size: int, column: int | None = None) -> None:
        """Does nothing, as DB-API allows."""

    def close(self) -> None:
        self._is_closed = True
        self._clear()

    def __iter__(self) -> Cursor:
        return self

    def __next__(self) -> Row:
        row = self.fetchone()
        if row is None:
            raise StopIteration
        return row

    def __enter__(self) -> Cursor:
        return self

    def __exit__(self, *failure: object) -> None:
        self.close()

    def _repr_html_(self) -> str | None:
        """A notebook shows the first rows and the notes. That fetches nothing."""
        if self.description is None:
            return None
        head = _html_row("th", [column.name for column in self.description])
        body = "".join(_html_row("td", row) for row in self._rows[:_ROWS_SHOWN])
        cut = [f"The first {_ROWS_SHOWN} of {self.rowcount} rows."] * (self.rowcount > _ROWS_SHOWN)
        notes = "".join(f"<p>{html.escape(note)}</p>" for note in [*cut, *self.notes])
        # The classes keep a notebook from setting text between dollar signs as mathematics.
        return (
            '<div class="tex2jax_ignore mathjax_ignore">'
            f"<table><thead>{head}</thead><tbody>{body}</tbody></table>{notes}</div>"
        )

    def _note_request(self, request: str) -> None:
        self.request = request

    def _clear(self) -> None:
        self.description = None
        self.rowcount = -1
        self.notes = []
        self.noised = False
        self.origin = None
        self._rows = []
        self._position = 0

    def _require_open(self) -> None:
        self.connection._open_bridge()
        if self._is_closed:
            raise InterfaceError("The cursor is closed. Make another.")


def _options(epsilon: float | Decimal | None, person_records: int | None) -> dict[str, str]:
    given = {"epsilon": epsilon, "personRecords": person_records}
    return {name: str(value) for name, value in given.items() if value is not None}


def _request(text: str) -> str:
    try:
        return str(uuid.UUID(str(text)))
    except ValueError:
        raise ProgrammingError("resume takes the request of an earlier cursor.") from None


def _column(name: str, sql_type: str) -> Column:
    digits = re.fullmatch(r"decimal\((\d+),(\d+)\)", sql_type)
    if digits is None:
        return Column(name, sql_type)
    return Column(name, sql_type, precision=int(digits[1]), scale=int(digits[2]))


def _table(listed: Mapping[str, Any]) -> Table:
    columns, terms = listed["columns"], listed["terms"]
    return Table(
        listed["name"],
        {column["name"]: column["type"] for column in columns},
        [column["name"] for column in columns if column["protected"]],
        {each["producer"]: each["rule"] for each in terms},
        {each["producer"]: Decimal(each["budgetLeft"]) for each in terms if "budgetLeft" in each},
    )


def _html_row(tag: str, cells: Iterable[object]) -> str:
    texts = ("NULL" if cell is None else html.escape(str(cell)) for cell in cells)
    return "<tr>" + "".join(f"<{tag}>{text}</{tag}>" for text in texts) + "</tr>"
