/** Encrypted values with their error bounds, and the arithmetic of the column functions. */
package io.authcsher.lake.internal.protocol.value;
