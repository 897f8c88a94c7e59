package io.authcsher.lake.internal.authority;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;

/** Says who may call an operation of the {@link Authority}, and how large its request may be. */
@Retention(RetentionPolicy.RUNTIME)
@java.lang.annotation.Target(ElementType.METHOD)
public @interface For {
  Role[] value() default {Role.PRODUCER, Role.KEEPER, Role.CONSUMER, Role.APPLICATION};

  int megabytes() default 1;
}
