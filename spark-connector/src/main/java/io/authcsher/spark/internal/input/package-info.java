/** The rows that the consumer prepares for a compiled query. */
package io.authcsher.spark.internal.input;
