/**
 * This package has the homomorphic schemes and the hot loops, behind JNI. It knows ciphertexts, not
 * tables. It is internal to the project: any release may change it.
 *
 * <p>Every class is thread-safe unless it says otherwise. Misuse and bad bytes throw; they never
 * crash the JVM.
 */
package io.authcsher.he;
