/** Runs the query service's Spark, and guards it against the SQL that applications send. */
package io.authcsher.cli.driver;
