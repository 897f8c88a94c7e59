/** The views of a table, their scans, and what a plan reads of our tables. */
package io.authcsher.spark.internal.read;
