/** Parses a query, and gives each record its group and weight. */
package io.authcsher.audit.internal.query;
