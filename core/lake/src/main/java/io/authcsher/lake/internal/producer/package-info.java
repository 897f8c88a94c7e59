/**
 * The producer. {@link io.authcsher.lake.internal.producer.TableWriter} takes a write through the
 * steps plan, files and commit, in that order. The package upkeep builds on it, to change what a
 * table holds already.
 */
package io.authcsher.lake.internal.producer;
