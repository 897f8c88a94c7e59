/** Each party's keys, in a type that holds no other party's. */
package io.authcsher.lake.internal.scheme.keys;
