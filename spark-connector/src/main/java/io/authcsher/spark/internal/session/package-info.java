/** Reads a Spark session's settings, such as its home and those for S3. */
package io.authcsher.spark.internal.session;
