/** Writes frames and streams to a table, and changes its records. */
package io.authcsher.spark.internal.write;
