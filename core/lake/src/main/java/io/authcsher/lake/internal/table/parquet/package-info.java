/** Stores a file's clear columns as Parquet. */
package io.authcsher.lake.internal.table.parquet;
