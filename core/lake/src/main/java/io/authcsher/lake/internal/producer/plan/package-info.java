/**
 * Settles what a write will do before it stores anything: its options, the schema, the encodings,
 * and what becomes of other producers' records.
 */
package io.authcsher.lake.internal.producer.plan;
