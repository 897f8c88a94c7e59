package io.authcsher.spark.internal.catalyst;

import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.Parameter;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import scala.Product;

/**
 * Makes and takes apart Scala's case classes by the names of their fields. Spark adds fields with
 * defaults from one version to the next, so one jar cannot link against their constructors.
 */
public final class CaseClasses {
  /**
   * Holds what reflection finds out about a class, which takes too long to repeat for each node.
   *
   * @param defaults the companion's methods that give fields their defaults, by the fields'
   *     positions
   */
  private record Shape(
      @Nullable Constructor<?> primary, List<String> fields, Map<Integer, Method> defaults) {}

  private static final String DEFAULT = "$lessinit$greater$default$";

  private static final ClassValue<Shape> SHAPES =
      new ClassValue<>() {
        @Override
        protected Shape computeValue(Class<?> type) {
          return Arrays.stream(type.getConstructors())
              .filter(CaseClasses::isPrimary)
              .findFirst()
              .map(
                  primary ->
                      new Shape(
                          primary,
                          Arrays.stream(primary.getParameters()).map(Parameter::getName).toList(),
                          defaultsOf(type)))
              .orElse(new Shape(null, List.of(), Map.of()));
        }
      };

  private CaseClasses() {}

  /** Returns none for a class that is no case class. */
  public static List<String> fieldNames(Class<?> type) {
    return SHAPES.get(type).fields;
  }

  /** Returns what a field holds unless it is given, which may depend on the thread's settings. */
  public static Optional<Object> defaultOf(Class<?> type, int field) {
    Method usual = SHAPES.get(type).defaults.get(field);
    try {
      return usual == null
          ? Optional.empty()
          : Optional.ofNullable(usual.invoke(Trees.singleton(type.getName())));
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
    Constructor<?> primary = SHAPES.get(type).primary;
    if (primary == null || !names.containsAll(fields.keySet())) {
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
      return type.cast(primary.newInstance(arguments));
    } catch (ReflectiveOperationException e) {
      throw new IllegalArgumentException(type.getSimpleName() + " refuses its fields", e);
    }
  }

  /**
   * The primary constructor takes what the method copy takes. A variadic class has no such method.
   */
  private static boolean isPrimary(Constructor<?> constructor) {
    Class<?> type = constructor.getDeclaringClass();
    return (Product.class.isAssignableFrom(type) && type.getConstructors().length == 1)
        || Arrays.stream(type.getDeclaredMethods())
            .anyMatch(
                method ->
                    method.getName().equals("copy")
                        && Arrays.equals(
                            method.getParameterTypes(), constructor.getParameterTypes()));
  }

  private static Map<Integer, Method> defaultsOf(Class<?> type) {
    try {
      return Arrays.stream(Class.forName(type.getName() + "$").getMethods())
          .filter(method -> method.getName().startsWith(DEFAULT) && method.getParameterCount() == 0)
          .collect(
              Collectors.toMap(
                  method -> Integer.parseInt(method.getName().substring(DEFAULT.length())) - 1,
                  method -> method));
    } catch (ClassNotFoundException noCompanion) {
      return Map.of();
    }
  }
}
