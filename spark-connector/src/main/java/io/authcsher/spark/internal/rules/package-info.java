/** Applies the producers' rules to a query, and has the key authority log and charge it. */
package io.authcsher.spark.internal.rules;
