package io.authcsher.lake.internal.authority;

import io.authcsher.lake.AuthCsherException;
import io.authcsher.lake.DeniedException;
import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.common.codec.Codec;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Parameter;
import java.lang.reflect.Proxy;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One method of the {@link Authority}. Its role check and its form on the wire both follow from its
 * declaration.
 */
public record Operation(Method method) {
  public static final List<Operation> ALL =
      Arrays.stream(Authority.class.getMethods())
          .map(Operation::new)
          .sorted(Comparator.comparing(Operation::name))
          .toList();

  public interface Handler {
    @Nullable Object handle(Operation operation, Object[] arguments);
  }

  public static Authority implement(Handler handler) {
    return (Authority)
        Proxy.newProxyInstance(
            Authority.class.getClassLoader(),
            new Class<?>[] {Authority.class},
            (proxy, method, arguments) ->
                method.getDeclaringClass() == Object.class
                    ? method.invoke(handler, arguments)
                    : handler.handle(
                        new Operation(method), arguments == null ? new Object[0] : arguments));
  }

  public String name() {
    return method.getName();
  }

  public List<Role> roles() {
    return List.of(method.getAnnotation(For.class).value());
  }

  public int maxBytes() {
    return method.getAnnotation(For.class).megabytes() << 20;
  }

  public void requireAllowed(Caller caller) {
    if (!roles().contains(caller.role())) {
      throw new DeniedException(
          "The key authority answers %s only for the role %s, and not for %s. Use that party's home."
              .formatted(name(), roles().get(0), caller));
    }
  }

  public @Nullable Object invoke(Authority authority, Object[] arguments) {
    try {
      return method.invoke(authority, arguments);
    } catch (InvocationTargetException e) {
      throw e.getCause() instanceof RuntimeException failure
          ? failure
          : new IllegalStateException(e);
    } catch (IllegalAccessException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Writes a JSON object with a field for each parameter. */
  public String writeRequest(Object[] arguments) {
    return request().toText(arguments);
  }

  public Object[] readRequest(String json) {
    try {
      return request().fromText(json);
    } catch (RuntimeException malformed) {
      throw new InvalidInputException(
          "The request for %s is malformed. Use the same release for all parties."
              .formatted(name()));
    }
  }

  public String writeReply(Object result) {
    return WireCodecs.of(method.getGenericReturnType()).toText(result);
  }

  public @Nullable Object readReply(String json) {
    try {
      return method.getReturnType() == void.class
          ? null
          : WireCodecs.of(method.getGenericReturnType()).fromText(json);
    } catch (RuntimeException malformed) {
      // The cause is left out, since its message could quote a key.
      throw new AuthCsherException(
          "The key authority's reply to %s is malformed. Check the setting 'authority'."
              .formatted(name()));
    }
  }

  private Codec<Object[]> request() {
    Parameter[] parameters = method.getParameters();
    return Codec.object(
        (arguments, out) -> {
          for (int i = 0; i < parameters.length; i++) {
            out.put(parameters[i].getName(), codecOf(parameters[i]), arguments[i]);
          }
        },
        in ->
            Arrays.stream(parameters)
                .map(parameter -> in.get(parameter.getName(), codecOf(parameter)))
                .toArray());
  }

  private static Codec<Object> codecOf(Parameter parameter) {
    return WireCodecs.of(parameter.getParameterizedType());
  }
}
