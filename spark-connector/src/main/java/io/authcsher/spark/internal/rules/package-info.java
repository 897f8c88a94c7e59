/**
 * Applies the producers' rules to the rows of a query, and keeps a query's text and origin with its
 * frame.
 */
package io.authcsher.spark.internal.rules;
