/**
 * An application that asks the query service, and the process behind the Python package's
 * connections.
 */
package io.authcsher.spark.internal.client;
