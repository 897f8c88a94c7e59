package io.authcsher.spark.internal.compile.cut;

/**
 * Says why a part's rows go to the remainder.
 *
 * @param clause the nearest piece of the query that only the application can run
 * @param advice sentences on how it could stay encrypted, or ""
 */
record Reason(String clause, String advice) {}
