/** Runs the audit, dataflow and pool schemes in Spark's tasks. */
package io.authcsher.spark.internal.companions;
