/**
 * The key authority as the other parties see it: its operations, and what it says of parties,
 * grants, keys and tables.
 */
package io.authcsher.lake.internal.authority;
