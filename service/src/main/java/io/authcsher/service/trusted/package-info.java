/** The trusted module of the dataflow scheme. */
package io.authcsher.service.trusted;
