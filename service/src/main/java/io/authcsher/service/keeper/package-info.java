/** Serves tables' logs, clear columns and encrypted shares to consumers. */
package io.authcsher.service.keeper;
