/** Stores datasets and receipts, and runs a query over them. */
package io.authcsher.audit.internal.dataset;
