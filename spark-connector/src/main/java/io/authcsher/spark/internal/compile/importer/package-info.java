/** Translates between Catalyst's plans and those of {@code io.authcsher.query}. */
package io.authcsher.spark.internal.compile.importer;
