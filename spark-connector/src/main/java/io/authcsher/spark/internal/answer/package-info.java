/**
 * Lets plain {@code spark.sql} and DataFrames give verified answers, through Spark's extensions.
 */
package io.authcsher.spark.internal.answer;
