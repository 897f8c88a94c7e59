/** Compiles a Java method into the server's class and the trusted module's conversion data. */
package io.authcsher.dataflow.internal.compiler;
