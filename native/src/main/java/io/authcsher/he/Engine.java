package io.authcsher.he;

import java.util.Arrays;
import java.util.List;

/**
 * Lists the implementations of the hot loops, fastest first. Each reads the output of every other.
 */
public enum Engine {
  AVX512_IFMA(0),
  AVX512(1),
  AVX2(2),
  PORTABLE(3),
  /** Uses OpenFHE's own arithmetic and samplers, with no code of the vector kernels. */
  OPENFHE(4);

  final int code;

  Engine(int code) {
    this.code = code;
  }

  /** Returns the engines that this CPU can run. */
  public static List<Engine> supported() {
    NativeLibrary.load();
    return Arrays.stream(values())
        .filter(engine -> engine == OPENFHE || Jni.supportsKernels(engine.code))
        .toList();
  }

  public static Engine fastest() {
    return supported().get(0);
  }
}
