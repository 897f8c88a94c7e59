/** A home folder's settings and keys, and the code that builds each party from them. */
package io.authcsher.lake.internal.home;
