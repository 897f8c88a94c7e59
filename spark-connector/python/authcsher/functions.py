"""Column functions on encrypted blocks. They follow SQL's rules for NULL.

A string names a column. One operand of he_add, he_sub and he_mul may be a plain number.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from pyspark.sql import Column
from pyspark.sql.functions import col, lit

from authcsher._jvm import array, connector


def he_sum(column: Column | str) -> Column:
    return _call("he_sum", _java(column))


def he_count(column: Column | str) -> Column:
    return _call("he_count", _java(column))


def he_avg(column: Column | str) -> Column:
    return _call("he_avg", _java(column))


def he_var(column: Column | str) -> Column:
    """Returns the variance of a sample. It takes one level."""
    return _call("he_var", _java(column))


def he_add(left: Column | str | float, right: Column | str | float) -> Column:
    return _call("he_add", _java(left), _java(right))


def he_sub(left: Column | str | float, right: Column | str | float) -> Column:
    return _call("he_sub", _java(left), _java(right))


def he_mul(left: Column | str | float, right: Column | str | float) -> Column:
    return _call("he_mul", _java(left), _java(right))


def he_dot(weights: Sequence[float], *columns: Column | str) -> Column:
    operands = array("org.apache.spark.sql.Column", map(_java, columns))
    return _call("he_dot", array("double", map(float, weights)), operands)


def he_poly(column: Column | str, *coefficients: float) -> Column:
    """Applies a polynomial, whose coefficients start with the constant."""
    return _call("he_poly", _java(column), array("double", map(float, coefficients)))


def he_sigmoid(column: Column | str, degree: int) -> Column:
    return _call("he_sigmoid", _java(column), degree)


def he_greater(column: Column | str, threshold: Column | str | float, degree: int) -> Column:
    """Gives nearly 1 above the threshold and nearly 0 below it. A higher degree is sharper."""
    other = _java(threshold) if isinstance(threshold, (Column, str)) else float(threshold)
    return _call("he_greater", _java(column), other, degree)


def he_refresh(column: Column | str) -> Column:
    """Bootstraps. It needs the read option bootstrap, and takes minutes a block."""
    return _call("he_refresh", _java(column))


def _java(operand: Column | str | float) -> Any:
    return (col(operand) if isinstance(operand, str) else lit(operand))._jc


def _call(name: str, *arguments: object) -> Column:
    functions = connector("functions")
    return Column(getattr(functions, name)(*arguments))
