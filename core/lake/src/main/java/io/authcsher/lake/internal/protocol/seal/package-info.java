/** Seals, which let an application check what the keeper served. */
package io.authcsher.lake.internal.protocol.seal;
