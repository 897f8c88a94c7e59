/** Reads and builds Catalyst's trees in a way that works on every supported build of Spark. */
package io.authcsher.spark.internal.catalyst;
