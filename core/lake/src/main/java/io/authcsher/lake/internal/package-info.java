/**
 * The lake's code, which is no API. Each folder may use only those before it: text, common, scheme,
 * authority, table, protocol, then the parties (producer, keeper, consumer, application), then
 * home, and last api and kernel.
 */
package io.authcsher.lake.internal;
