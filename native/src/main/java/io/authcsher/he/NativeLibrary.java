package io.authcsher.he;

import com.sun.jna.Native;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;

/** Loads the C++ library from the jar, and accounts for its memory. */
public final class NativeLibrary {
  // This leaves room for the bootstrapping keys of two applications, and for their other work.
  static final long DEFAULT_MAX_BYTES = 12L << 30;

  // Each library needs only those before it, which the loader then finds by name.
  private static final List<String> DEPENDENCIES =
      List.of("libgomp.so.1", "libOPENFHEcore.so.1", "libOPENFHEbinfhe.so.1", "libOPENFHEpke.so.1");
  private static final String LIBRARY = "libauthcsher.so";
  // Each class loader needs a copy of the library, but a process has room for few of libgomp.
  private static final String DEPENDENCIES_LOADED = "authcsher.native.dependenciesLoaded";

  private static boolean loaded;

  private NativeLibrary() {}

  /**
   * Loads the library if that has not happened yet.
   *
   * @throws HeException if it cannot run here
   */
  public static synchronized void load() {
    if (loaded) {
      return;
    }
    String platform = System.getProperty("os.name") + "-" + System.getProperty("os.arch");
    if (NativeLibrary.class.getResource(platform + "/" + LIBRARY) == null) {
      throw new HeException(
          "This jar has no native library for %s. Run on Linux, with a jar built for this CPU."
              .formatted(platform));
    }
    try {
      String folder = "/io/authcsher/he/" + platform + "/";
      if (!Boolean.getBoolean(DEPENDENCIES_LOADED)) {
        for (String name : DEPENDENCIES) {
          extractAndLoad(folder + name);
        }
      }
      extractAndLoad(folder + LIBRARY);
      System.setProperty(DEPENDENCIES_LOADED, "true");
    } catch (IOException | LinkageError e) {
      throw new HeException(
          ("Could not load the native library: %s. It needs glibc 2.34 or later, the libstdc++ of"
                  + " GCC 11 or later, and a temporary folder that allows execution,"
                  + " which -Djna.tmpdir=DIR chooses.")
              .formatted(e.getMessage()),
          e);
    }
    Jni.limitBytes(Long.getLong("authcsher.native.maxBytes", DEFAULT_MAX_BYTES));
    loaded = true;
  }

  /** Returns the native memory behind all open handles. */
  public static long bytesInUse() {
    load();
    return Jni.bytesInUse();
  }

  /**
   * Gives freed memory back to the system. The allocator otherwise keeps each thread's peak, which
   * in a long-lived executor adds up to gigabytes.
   */
  public static void returnFreeMemory() {
    load();
    Jni.returnFreeMemory();
  }

  private static void extractAndLoad(String resource) throws IOException {
    File file = Native.extractFromResourcePath(resource, NativeLibrary.class.getClassLoader());
    try {
      System.load(file.getAbsolutePath());
    } finally {
      // JNA copies a library out of a jar under this prefix, and uses one in a folder in place.
      if (file.getName().startsWith("jna")) {
        Files.delete(file.toPath());
      }
    }
  }
}
