package io.authcsher.spark.internal.answer;

import org.apache.spark.Dependency;

/** Makes the compiler add the method of an RDD under the signature that it has in Scala 2.12. */
interface DependenciesOfScala212 {
  scala.collection.Seq<Dependency<?>> getDependencies();
}
