/** The secret-sharing scheme, apart from any table. */
package io.authcsher.lake.internal.scheme;
