/**
 * Seals, which let an application check what the keeper served, and the signed results that carry
 * them.
 */
package io.authcsher.lake.internal.protocol.seal;
