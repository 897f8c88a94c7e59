/**
 * Opens the query results that release 0.1.0 exported or stored as Parquet. Nothing writes that
 * form any more.
 */
package io.authcsher.lake.internal.application.v1;
