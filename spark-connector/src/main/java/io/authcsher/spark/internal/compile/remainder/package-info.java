/** Encodes the steps that follow the parts, and checks and runs them for the application. */
package io.authcsher.spark.internal.compile.remainder;
