/** Functions of a record's columns as polynomials, for the column functions and for models. */
package io.authcsher.lake.internal.protocol.formula;
