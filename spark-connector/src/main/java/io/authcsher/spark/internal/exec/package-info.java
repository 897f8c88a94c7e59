/** The Spark jobs that run a compiled query, or a job of column functions, and sign the result. */
package io.authcsher.spark.internal.exec;
