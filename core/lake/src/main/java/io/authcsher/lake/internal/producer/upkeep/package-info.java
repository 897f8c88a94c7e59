/**
 * Changes and checks what a table holds already. It deletes and erases records, rewrites and scrubs
 * files, vacuums, and alters or drops the table.
 */
package io.authcsher.lake.internal.producer.upkeep;
