/**
 * Divides a query into the fragments that the consumer computes and the remainder that the
 * application runs, and says what each party learns.
 */
package io.authcsher.query.split;
