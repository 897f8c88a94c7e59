/** The bytes and the JSON of all that is stored or sent, and the parsing of users' options. */
package io.authcsher.lake.internal.common.codec;
