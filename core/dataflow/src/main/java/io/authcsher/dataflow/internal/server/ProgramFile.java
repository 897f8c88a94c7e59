package io.authcsher.dataflow.internal.server;

import io.authcsher.dataflow.internal.program.Signature;
import io.authcsher.lake.internal.common.codec.Format;
import java.util.List;
import java.util.stream.Stream;

/** Holds a compiled program, as its server gets it. */
public record ProgramFile(
    Signature signature, byte[] code, byte[] conversionData, List<byte[]> constants) {
  public static final String CLASS_NAME = "io.authcsher.dataflow.compiled.Program";

  public static ProgramFile read(byte[] bytes) {
    Format.Message<Signature> message =
        Format.DATAFLOW_PROGRAM.decodeWithChecksum(bytes, Signature.CODEC);
    List<byte[]> parts = message.parts();
    if (parts.size() != 2 + message.header().constants().size()) {
      throw Format.DATAFLOW_PROGRAM.damaged();
    }
    return new ProgramFile(
        message.header(), parts.get(0), parts.get(1), parts.subList(2, parts.size()));
  }

  public byte[] toBytes() {
    return Format.DATAFLOW_PROGRAM.encodeWithChecksum(
        Signature.CODEC,
        signature,
        Stream.concat(Stream.of(code, conversionData), constants.stream()).toList());
  }

  /**
   * Loads the compiled class. Each program gets its own class loader, since all use one class name.
   */
  public Compiled load() {
    ClassLoader loader =
        new ClassLoader(Compiled.class.getClassLoader()) {
          @Override
          protected Class<?> findClass(String name) throws ClassNotFoundException {
            return name.equals(CLASS_NAME)
                ? defineClass(name, code, 0, code.length)
                : super.findClass(name);
          }
        };
    try {
      return loader.loadClass(CLASS_NAME).asSubclass(Compiled.class).getConstructor().newInstance();
    } catch (ReflectiveOperationException | LinkageError e) {
      throw Format.DATAFLOW_PROGRAM.damaged();
    }
  }
}
