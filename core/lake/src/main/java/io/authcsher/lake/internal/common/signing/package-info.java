/** Signs a message, and encrypts it to a recipient. */
package io.authcsher.lake.internal.common.signing;
