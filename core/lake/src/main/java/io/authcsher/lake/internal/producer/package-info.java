/**
 * The producer, which plans writes, stores files, commits them, and keeps its part of a table in
 * order.
 */
package io.authcsher.lake.internal.producer;
