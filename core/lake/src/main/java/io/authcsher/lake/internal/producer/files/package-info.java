/**
 * Turns records into files of shares, tags and clear columns, and reads a producer's own shares
 * back.
 */
package io.authcsher.lake.internal.producer.files;
