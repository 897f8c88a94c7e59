/**
 * This package has weighted sums that anyone can verify. It is a corrected form of the scheme of
 * Struck, Schabhüser, Demirel and Buchmann.
 */
package io.authcsher.audit;
