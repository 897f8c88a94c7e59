package io.authcsher.spark.internal.catalyst;

import java.lang.reflect.Constructor;
import java.lang.reflect.Parameter;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Makes and takes apart Scala's case classes by the names of their fields. Spark adds fields with
 * defaults from one version to the next, so one jar cannot link against their constructors.
 */
public final class CaseClasses {
  /** The primary constructor is the one that takes what the method copy takes. */
  private static final ClassValue<List<Constructor<?>>> PRIMARY =
      new ClassValue<>() {
        @Override
        protected List<Constructor<?>> computeValue(Class<?> type) {
          return Arrays.stream(type.getConstructors())
              .filter(
                  constructor ->
                      Arrays.stream(type.getDeclaredMethods())
                          .anyMatch(
                              method ->
                                  method.getName().equals("copy")
                                      && Arrays.equals(
                                          method.getParameterTypes(),
                                          constructor.getParameterTypes())))
              .toList();
        }
      };

  private CaseClasses() {}

  /** Returns none for a class that is no case class. */
  public static List<String> fieldNames(Class<?> type) {
    return PRIMARY.get(type).stream()
        .limit(1)
        .flatMap(constructor -> Arrays.stream(constructor.getParameters()))
        .map(Parameter::getName)
        .toList();
  }

  /** Returns what a field holds unless it is given, which may depend on the thread's settings. */
  public static Optional<Object> defaultOf(Class<?> type, int field) {
    try {
      Object companion = Class.forName(type.getName() + "$").getField("MODULE$").get(null);
      return Optional.ofNullable(
          companion
              .getClass()
              .getMethod("$lessinit$greater$default$" + (field + 1))
              .invoke(companion));
    } catch (ReflectiveOperationException none) {
      return Optional.empty();
    }
  }

  /** Makes an instance from its first fields, and gives the others their defaults. */
  public static <T> T make(Class<T> type, Object... leading) {
    List<String> names = fieldNames(type);
    Map<String, @Nullable Object> fields = new HashMap<>();
    for (int at = 0; at < leading.length; at++) {
      fields.put(names.get(at), leading[at]);
    }
    return fromFields(type, fields);
  }

  /**
   * Makes an instance from fields by their names.
   *
   * @throws IllegalArgumentException if a field is unknown, missing or not of its type
   */
  public static <T> T fromFields(Class<T> type, Map<String, @Nullable Object> fields) {
    List<String> names = fieldNames(type);
    if (PRIMARY.get(type).isEmpty() || !names.containsAll(fields.keySet())) {
      throw new IllegalArgumentException(type.getSimpleName() + " has other fields");
    }
    @Nullable Object[] arguments = new Object[names.size()];
    for (int at = 0; at < arguments.length; at++) {
      String name = names.get(at);
      arguments[at] =
          fields.containsKey(name)
              ? fields.get(name)
              : defaultOf(type, at)
                  .orElseThrow(
                      () -> new IllegalArgumentException(type.getSimpleName() + " needs " + name));
    }
    try {
      return type.cast(PRIMARY.get(type).get(0).newInstance(arguments));
    } catch (ReflectiveOperationException e) {
      throw new IllegalArgumentException(type.getSimpleName() + " refuses its fields", e);
    }
  }
}
