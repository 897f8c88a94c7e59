/** Fits a linear regression from sums that were computed under encryption. */
package io.authcsher.spark.internal.regression;
