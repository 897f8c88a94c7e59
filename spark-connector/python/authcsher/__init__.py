"""Spark tables of numbers that whoever stores them or computes on them cannot read or alter."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from pyspark.sql import DataFrame, SparkSession

from authcsher._failures import convert_all
from authcsher._jvm import connector, jar
from authcsher.dbapi import connect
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
    "Erasure",
    "IntegrityError",
    "InvalidInputError",
    "LinearFit",
    "LinearSummary",
    "RejectedError",
    "compile",
    "configure",
    "connect",
    "delete",
    "erase",
    "explain",
    "export",
    "fit",
    "history",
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

_CATALOG = "io.authcsher.spark.AuthCsherCatalog"
_EXTENSIONS = "io.authcsher.spark.AuthCsherExtensions"

convert_all()


@dataclass(frozen=True)
class Erasure:
    """Says what erase did, and which other producers must erase the person too."""

    deleted: int
    dropped_versions: bool
    other_producers: list[str]


@dataclass(frozen=True)
class LinearSummary:
    """The statistics of MLlib's summary. The terms name the coefficients.

    The other lists have the intercept's value last, and NaN for a term that was not fitted.
    """

    terms: list[str]
    standard_errors: list[float]
    t_values: list[float]
    p_values: list[float]
    r2: float
    adjusted_r2: float
    root_mean_squared_error: float
    records: int
    degrees_of_freedom: int


@dataclass(frozen=True)
class LinearFit:
    """A regression. One from moments of release 0.1.0 has no summary."""

    coefficients: list[float]
    intercept: float
    summary: LinearSummary | None = None


def configure(builder: SparkSession.Builder) -> SparkSession.Builder:
    """Adds the connector, its catalog and its extensions to a session that has not started yet.

    Spark's own sql and DataFrames then give verified answers, given an application's keys.
    If the builder has another catalog in the place of Spark's own, ours is named authcsher.
    """
    for setting, ours in (("spark.jars", jar()), ("spark.sql.extensions", _EXTENSIONS)):
        others = builder._options.get(setting)
        builder.config(setting, f"{others},{ours}" if others else ours)
    is_free = builder._options.get("spark.sql.catalog.spark_catalog", _CATALOG) == _CATALOG
    name = "spark_catalog" if is_free else "authcsher"
    return builder.config(f"spark.sql.catalog.{name}", _CATALOG)


def init(spark: SparkSession) -> None:
    """Makes keys for every party in the session's home folder. Losing them loses the data."""
    api = connector("AuthCsher")
    api.init(spark._jsparkSession)


def sql(
    spark: SparkSession,
    query: str,
    *,
    application: str | None = None,
    exact: bool = False,
    release: str | None = None,
    epsilon: float | None = None,
    person_records: int | None = None,
) -> DataFrame:
    """Returns a compiled frame, which open turns into Spark's exact answer to the query.

    With release="groups" or "records", the result may be exported or stored although it shows the
    application those that the query leaves out. Every query is exact, so exact changes nothing.
    Under the rule private, epsilon and person_records take the place of the grant's defaults.
    """
    options = _options(
        application=application, release=release, epsilon=epsilon, personRecords=person_records
    )
    api = connector("AuthCsher")
    return DataFrame(api.sql(spark._jsparkSession, query, options), spark)


def explain(spark: SparkSession, query: str | DataFrame, *, release: str | None = None) -> str:
    """Says what keeper, consumer and application would each learn. It runs nothing."""
    api = connector("AuthCsher")
    if isinstance(query, str):
        return str(api.explain(spark._jsparkSession, query, _options(release=release)))
    return str(api.explain(query._jdf, _options(release=release)))


def table(spark: SparkSession, name: str) -> DataFrame:
    """Returns a table's records. Without the extensions, only compile can use protected columns."""
    api = connector("AuthCsher")
    return DataFrame(api.table(spark._jsparkSession, name), spark)


def compile(
    query: DataFrame,
    *,
    application: str | None = None,
    exact: bool = False,
    release: str | None = None,
    epsilon: float | None = None,
    person_records: int | None = None,
) -> DataFrame:
    """Does what sql does, for a DataFrame.

    A frame of column functions is signed as it is, so that it can be stored.
    """
    options = _options(
        application=application, release=release, epsilon=epsilon, personRecords=person_records
    )
    api = connector("AuthCsher")
    return DataFrame(api.compile(query._jdf, options), query.sparkSession)


# The manual of release 0.1.0 calls it by this name.
seal = compile


def open(
    sealed: DataFrame,
    *,
    application: str | None = None,
    bounds: bool = False,
    unsigned: bool = False,
) -> DataFrame:
    """Runs the job, checks every seal, and only then decrypts.

    With bounds, a column NAME_error follows each one that was encrypted. For a query it is zero,
    unless a rule adds noise.
    With unsigned, it also takes a stored frame that no consumer signed, such as one of 0.1.0.
    """
    opener = _application(application, unsigned)
    opened = opener.openWithBounds(sealed._jdf) if bounds else opener.open(sealed._jdf)
    return DataFrame(opened, sealed.sparkSession)


def origin(opened: DataFrame) -> str | None:
    """Returns the query, table versions and producers behind an opened frame, if it was signed."""
    api = connector("Application")
    found = api.originOf(opened._jdf)
    return str(found.get().toString()) if found.isPresent() else None


def export(
    sealed: DataFrame, folder: str, *, application: str | None = None, unsigned: bool = False
) -> None:
    """Runs the job as the consumer alone, and leaves its result for the application."""
    recipient = _application(application, unsigned)
    recipient.export(sealed._jdf, folder)


def open_exported(
    spark: SparkSession, folder: str, *, application: str | None = None, bounds: bool = False
) -> DataFrame:
    """Opens what a job exported. The session's home must be the application's own."""
    opener = _application(application)
    method = opener.openExportedWithBounds if bounds else opener.openExported
    return DataFrame(method(spark._jsparkSession, folder), spark)


def delete(spark: SparkSession, name: str, where: str) -> int:
    """Deletes the producer's own records that meet a condition, and returns how many."""
    api = connector("AuthCsher")
    return int(api.delete(spark._jsparkSession, name, where))


def erase(spark: SparkSession, name: str, where: str) -> Erasure:
    """Deletes matching records from every version. Earlier versions may then be unreadable."""
    done = connector("AuthCsher").erase(spark._jsparkSession, name, where)
    return Erasure(done.deleted(), done.droppedVersions(), list(done.otherProducers()))


def history(spark: SparkSession, name: str) -> DataFrame:
    """Returns a row for each version of a table that can be read, newest first."""
    return DataFrame(connector("AuthCsher").history(spark._jsparkSession, name), spark)


def moments(
    records: DataFrame,
    label: str,
    features: Sequence[str],
    *,
    categories: Mapping[str, Sequence[object]] | None = None,
) -> DataFrame:
    """Returns the query that a regression needs. Compile it, open it, and give the result to fit.

    Protected text counts by its declared categories, and any feature by those listed for it.
    The first is the reference, and records of no listed category are left out.
    """
    listed = {name: [str(each) for each in values] for name, values in (categories or {}).items()}
    api = connector("LinearFit")
    query = api.moments(records._jdf, label, list(features), listed)
    return DataFrame(query, records.sparkSession)


def fit(opened_moments: DataFrame, penalty: float = 0.0) -> LinearFit:
    """Fits MLlib's linear regression. A penalty, which is its regParam, gives ridge regression."""
    api = connector("LinearFit")
    result = api.of(opened_moments._jdf, float(penalty))
    return LinearFit(list(result.coefficients()), result.intercept(), _summary(result.summary()))


def _summary(found: Any) -> LinearSummary | None:
    if found is None:
        return None
    return LinearSummary(
        list(found.terms()),
        list(found.standardErrors()),
        list(found.tValues()),
        list(found.pValues()),
        found.r2(),
        found.adjustedR2(),
        found.rootMeanSquaredError(),
        found.records(),
        found.degreesOfFreedom(),
    )


def _application(name: str | None, unsigned: bool = False) -> Any:
    api = connector("Application")
    application = api.only() if name is None else api.named(name)
    return application.allowingUnsigned() if unsigned else application


def _options(**given: str | float | None) -> dict[str, str]:
    return {name: str(value) for name, value in given.items() if value is not None}
