/** Hashes, symmetric keys and ciphers, and random numbers. */
package io.authcsher.lake.internal.common.crypto;
