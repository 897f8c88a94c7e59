/**
 * Weighted sums that anyone can verify: the scheme of Struck, Schabhüser, Demirel and Buchmann,
 * corrected.
 */
package io.authcsher.audit;
