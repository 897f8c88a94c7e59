/** Tables by name, and the commands that create, alter and drop them. */
package io.authcsher.spark.internal.catalog;
