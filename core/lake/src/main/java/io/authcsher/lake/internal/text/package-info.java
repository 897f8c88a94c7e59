/**
 * Makes other people's text safe to show. It depends on nothing, so the public types can use it.
 */
package io.authcsher.lake.internal.text;
