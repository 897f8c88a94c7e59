/**
 * The query service, which queues applications' SQL, runs it on Spark and keeps the signed results.
 */
package io.authcsher.service.consumer;
