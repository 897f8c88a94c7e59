/** Encrypted columns, the functions on them, and the checks of a job that uses them. */
package io.authcsher.spark.internal.columns;
