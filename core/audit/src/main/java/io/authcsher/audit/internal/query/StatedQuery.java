package io.authcsher.audit.internal.query;

import java.util.List;

/** Holds the words of a query, as a receipt states them. */
public record StatedQuery(String where, List<String> groupBy, String weight) {}
