/** The pieces that a query's result travels in, from consumer to application. */
package io.authcsher.lake.internal.protocol.piece;
