/**
 * The connector's code, which is no API. Each folder may use only those before it: catalyst,
 * session, columns, read, input, write, catalog, rules, exec, compile, and then answer, client,
 * regression and companions.
 */
package io.authcsher.spark.internal;
