/**
 * Restates expressions over protected columns as sums of products, which can be computed under
 * encryption.
 */
package io.authcsher.query.lower;
