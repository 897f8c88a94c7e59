"""Spark tables of numbers that whoever stores them or computes on them cannot read or alter."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pyspark.sql import DataFrame, SparkSession

from authcsher._jvm import array, connector
from authcsher.errors import (
    AuthCsherError,
    DeniedError,
    IntegrityError,
    InvalidInputError,
    RejectedError,
)

__all__ = [
    "AuthCsherError",
    "DeniedError",
    "IntegrityError",
    "InvalidInputError",
    "LinearFit",
    "RejectedError",
    "configure",
    "delete",
    "explain",
    "export",
    "fit",
    "init",
    "jar",
    "moments",
    "open",
    "open_exported",
    "origin",
    "seal",
    "sql",
    "table",
]


@dataclass(frozen=True)
class LinearFit:
    coefficients: list[float]
    intercept: float


def jar() -> str:
    """The connector, for --jars or spark.jars."""
    return str(Path(__file__).with_name("authcsher-spark.jar"))


def configure(builder: SparkSession.Builder) -> SparkSession.Builder:
    """Adds the connector to the jars of a session that is yet to start."""
    others = builder._options.get("spark.jars")
    return builder.config("spark.jars", f"{others},{jar()}" if others else jar())


def init(spark: SparkSession) -> None:
    """Makes keys for every party in the session's home folder. Losing them loses the data."""
    with connector("AuthCsher") as api:
        api.init(spark._jsparkSession)


def sql(
    spark: SparkSession,
    query: str,
    *,
    application: str | None = None,
    exact: bool = False,
    release: str | None = None,
) -> DataFrame:
    """A sealed frame, which open turns into Spark's exact answer to the query.

    With release="groups" or "records", the result may be exported or stored although it shows the
    application those that the query leaves out. Every query is exact, so exact changes nothing.
    """
    options = _options(application=application, release=release)
    with connector("AuthCsher") as api:
        return DataFrame(api.sql(spark._jsparkSession, query, options), spark)


def explain(spark: SparkSession, query: str | DataFrame, *, release: str | None = None) -> str:
    """What keeper, consumer and application would each learn from a query. It runs nothing."""
    with connector("AuthCsher") as api:
        if isinstance(query, str):
            return str(api.explain(spark._jsparkSession, query, _options(release=release)))
        return str(api.explain(query._jdf, _options(release=release)))


def table(spark: SparkSession, name: str) -> DataFrame:
    """A table's records. Spark itself can use only the clear columns, and seal all."""
    with connector("AuthCsher") as api:
        return DataFrame(api.table(spark._jsparkSession, name), spark)


def seal(
    query: DataFrame,
    *,
    application: str | None = None,
    exact: bool = False,
    release: str | None = None,
) -> DataFrame:
    """As sql, for a DataFrame. One of column functions is signed as it is, to be stored."""
    options = _options(application=application, release=release)
    with connector("AuthCsher") as api:
        return DataFrame(api.seal(query._jdf, options), query.sparkSession)


def open(
    sealed: DataFrame,
    *,
    application: str | None = None,
    bounds: bool = False,
    unsigned: bool = False,
) -> DataFrame:
    """Runs the job, checks every seal, and only then decrypts.

    With bounds, a column NAME_error follows each one that was encrypted. A query's are zero.
    With unsigned, it also takes a stored frame that no consumer signed, such as one of 0.1.0.
    """
    with _application(application, unsigned) as opener:
        opened = opener.openWithBounds(sealed._jdf) if bounds else opener.open(sealed._jdf)
        return DataFrame(opened, sealed.sparkSession)


def origin(opened: DataFrame) -> str | None:
    """The query, table versions and producers behind a frame as it was opened, if it was signed."""
    with connector("Application") as api:
        found = api.originOf(opened._jdf)
        return str(found.get().toString()) if found.isPresent() else None


def export(
    sealed: DataFrame, folder: str, *, application: str | None = None, unsigned: bool = False
) -> None:
    """Runs the job as the consumer alone, and leaves its result for the application."""
    with _application(application, unsigned) as recipient:
        recipient.export(sealed._jdf, folder)


def open_exported(
    spark: SparkSession, folder: str, *, application: str | None = None, bounds: bool = False
) -> DataFrame:
    """As open, for what a job exported, in a session whose home is the application's own."""
    with _application(application) as opener:
        method = opener.openExportedWithBounds if bounds else opener.openExported
        return DataFrame(method(spark._jsparkSession, folder), spark)


def delete(spark: SparkSession, name: str, where: str) -> int:
    """Deletes the producer's own records that meet a condition on clear columns."""
    with connector("AuthCsher") as api:
        return int(api.delete(spark._jsparkSession, name, where))


def moments(records: DataFrame, label: str, features: Sequence[str]) -> DataFrame:
    """The query that a regression needs. Seal it, open it, and give the result to fit."""
    with connector("LinearFit") as api:
        query = api.moments(records._jdf, label, array("java.lang.String", features))
        return DataFrame(query, records.sparkSession)


def fit(opened_moments: DataFrame, penalty: float = 0.0) -> LinearFit:
    """MLlib's linear regression, or with a penalty, its regParam, a ridge regression."""
    with connector("LinearFit") as api:
        result = api.of(opened_moments._jdf, float(penalty))
        return LinearFit(list(result.coefficients()), result.intercept())


@contextmanager
def _application(name: str | None, unsigned: bool = False) -> Iterator[Any]:
    with connector("Application") as api:
        application = api.only() if name is None else api.named(name)
        yield application.allowingUnsigned() if unsigned else application


def _options(**given: str | None) -> dict[str, str]:
    return {name: value for name, value in given.items() if value is not None}
