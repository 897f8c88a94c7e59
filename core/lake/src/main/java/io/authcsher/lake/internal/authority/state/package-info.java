/** The key authority itself: its stored state, and the checks that it makes of each request. */
package io.authcsher.lake.internal.authority.state;
