/**
 * The producer's work for an engine. The driver plans a transaction, tasks store its files, and the
 * driver commits them once.
 */
package io.authcsher.lake.internal.kernel.write;
