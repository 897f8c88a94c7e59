/** Has the plain Java methods that the dataflow examples compile. */
package io.authcsher.demos.programs;
