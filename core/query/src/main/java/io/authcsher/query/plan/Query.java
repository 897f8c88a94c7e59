package io.authcsher.query.plan;

import java.util.List;

/** A whole query: its rows, which of their columns it returns, and how its session computes. */
public record Query(Relation rows, List<Expression.Column> outputs, Dialect dialect) {}
