/**
 * The consumer's work on an exact query. A {@link
 * io.authcsher.lake.internal.kernel.query.Recipient} clears the query with the key authority, and
 * plans it from the clear rows that the engine has selected. The engine then runs its tasks: one
 * for each part of an input, a shuffle, and one for each part of the result.
 */
package io.authcsher.lake.internal.kernel.query;
