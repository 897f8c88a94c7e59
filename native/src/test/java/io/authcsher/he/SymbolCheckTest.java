package io.authcsher.he;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Runs the build's check of what the libraries need, on libraries that were linked to need more.
 */
class SymbolCheckTest {
  static final String CHECK = Path.of("check-symbols").toAbsolutePath().toString();

  @TempDir Path folder;

  record Outcome(int status, String output) {}

  Outcome run(String... command) throws Exception {
    Process process =
        new ProcessBuilder(command).directory(folder.toFile()).redirectErrorStream(true).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    return new Outcome(process.waitFor(), output);
  }

  /** Links bundle/deep/libours.so.1 against a stand-in for another system's library. */
  void bundleOneThatNeeds(String library, String version) throws Exception {
    Files.createDirectories(folder.resolve("bundle/deep"));
    Files.writeString(folder.resolve("theirs.cpp"), "void f() {}");
    Files.writeString(folder.resolve("theirs.map"), version + " { global: *; };");
    Files.writeString(folder.resolve("ours.cpp"), "void f(); void g() { f(); }");
    String link = "g++ -shared -fPIC -nostdlib ";
    String theirs = "theirs.cpp -o theirs.so -Wl,--version-script=theirs.map,-soname=" + library;
    assertThat(run((link + theirs).split(" ", 0))).isEqualTo(new Outcome(0, ""));
    assertThat(run((link + "ours.cpp theirs.so -o bundle/deep/libours.so.1").split(" ", 0)))
        .isEqualTo(new Outcome(0, ""));
  }

  @ParameterizedTest
  @CsvSource({"libc.so.6, GLIBC_2.34", "libm.so.6, GLIBC_2.4", "libstdc++.so.6, GLIBCXX_3.4.29"})
  void whatIsPromisedPasses(String library, String version) throws Exception {
    bundleOneThatNeeds(library, version);
    assertThat(run(CHECK, "bundle")).isEqualTo(new Outcome(0, ""));
  }

  @ParameterizedTest
  @CsvSource({
    "libm.so.6, GLIBC_2.35, GLIBC_2.35",
    "libc.so.6, GLIBC_ABI_DT_RELR, GLIBC_ABI_DT_RELR",
    "libstdc++.so.6, GLIBCXX_3.4.30, GLIBCXX_3.4.30",
    "libstdc++.so.6, CXXABI_1.3.15, CXXABI_1.3.15",
    "libgcc_s.so.1, GCC_12.0.0, GCC_12.0.0",
    "libgomp.so.1, OMP_1.0, libgomp.so.1"
  })
  void anythingMoreFailsTheBuild(String library, String version, String need) throws Exception {
    bundleOneThatNeeds(library, version);
    Outcome outcome = run(CHECK, "bundle");
    assertThat(outcome.status()).isOne();
    assertThat(outcome.output()).contains("deep/libours.so.1 needs " + need, "native.portable");
  }

  @Test
  void aJarIsCheckedTooAndABuildForThisMachineOnlyWarns() throws Exception {
    bundleOneThatNeeds("libc.so.6", "GLIBC_2.38");
    ToolProvider.findFirst("jar")
        .orElseThrow()
        .run(System.out, System.err, "-cf", folder + "/all.jar", "-C", folder + "/bundle", ".");
    Outcome strict = run(CHECK, "all.jar", "true");
    Outcome lenient = run(CHECK, "bundle", "false");
    assertThat(strict.status()).isOne();
    assertThat(lenient.status()).isZero();
    assertThat(strict.output()).contains("needs GLIBC_2.38");
    assertThat(lenient.output()).contains("needs GLIBC_2.38");
  }

  @Test
  void whatCannotBeCheckedDoesNotPass() throws Exception {
    assertThat(run(CHECK, ".").status()).isOne();
    Files.writeString(folder.resolve("libtext.so"), "not a library");
    assertThat(run(CHECK, ".").output()).contains("could not read libtext.so");
  }
}
