/** The messages of the query service, and an application's client for it. */
package io.authcsher.lake.internal.protocol.asking;
