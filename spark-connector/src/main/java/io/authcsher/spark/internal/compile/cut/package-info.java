/** Cuts a plan into the parts that the consumer computes and the remainder above them. */
package io.authcsher.spark.internal.compile.cut;
