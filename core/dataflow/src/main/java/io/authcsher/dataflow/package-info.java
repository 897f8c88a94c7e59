/**
 * Java with branches, on encrypted data: the scheme of Fischer, Fuhry, Kerschbaum and Bodden,
 * corrected.
 */
package io.authcsher.dataflow;
