/**
 * Signed results, which carry a job's ciphertexts and their seals from the consumer to an
 * application.
 */
package io.authcsher.lake.internal.protocol.result;
