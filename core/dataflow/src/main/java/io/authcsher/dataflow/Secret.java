package io.authcsher.dataflow;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Marks a parameter that the server gets only encrypted. An array's length stays public. */
@Retention(RetentionPolicy.CLASS)
@Target(ElementType.PARAMETER)
public @interface Secret {
  /**
   * Returns true for a parameter that many runs share, such as a model's weights. It is encrypted
   * once.
   */
  boolean stored() default false;
}
