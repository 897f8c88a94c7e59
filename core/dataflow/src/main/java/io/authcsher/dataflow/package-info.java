/**
 * This package runs Java with branches on encrypted data. It is a corrected form of the scheme of
 * Fischer, Fuhry, Kerschbaum and Bodden.
 */
package io.authcsher.dataflow;
