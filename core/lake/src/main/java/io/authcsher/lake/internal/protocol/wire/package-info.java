/** Requests to the keeper and to the key authority, and the HTTP clients that send them. */
package io.authcsher.lake.internal.protocol.wire;
