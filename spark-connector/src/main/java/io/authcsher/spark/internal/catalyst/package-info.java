/**
 * Helpers that read and build Catalyst's trees in a way that works on every supported build of
 * Spark. The other folders use them wherever those builds differ.
 */
package io.authcsher.spark.internal.catalyst;
