/** A query as a tree of relations and expressions, which knows neither Spark nor ciphertexts. */
package io.authcsher.query.plan;
