/** Encrypts, signs, sums and verifies numbers. */
package io.authcsher.audit.internal.scheme;
