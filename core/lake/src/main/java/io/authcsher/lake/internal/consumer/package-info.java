/**
 * The consumer, which plans a scan and runs it without learning a value. Its steps are arrange,
 * retrieve, evaluate and release, in that order.
 */
package io.authcsher.lake.internal.consumer;
