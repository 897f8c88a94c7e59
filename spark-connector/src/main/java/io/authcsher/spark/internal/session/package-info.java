/** What the connector takes from a Spark session, such as its home and its settings for S3. */
package io.authcsher.spark.internal.session;
