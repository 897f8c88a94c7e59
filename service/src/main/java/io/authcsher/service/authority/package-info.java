/** Serves the key authority's operations. */
package io.authcsher.service.authority;
