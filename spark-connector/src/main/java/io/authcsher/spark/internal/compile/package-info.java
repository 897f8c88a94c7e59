/** Turns a frame into a compiled frame, before any job runs. */
package io.authcsher.spark.internal.compile;
