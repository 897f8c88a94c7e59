package io.authcsher.spark.internal.read;

/** A leaf of a plan that gives opened values, which no consumer's job may take. */
public interface OpenedSource {}
