/**
 * Chooses the parameters of the homomorphic encryption, and bounds the chances of a forgery and of
 * a wrong rejection.
 */
package io.authcsher.lake.internal.scheme.parameters;
