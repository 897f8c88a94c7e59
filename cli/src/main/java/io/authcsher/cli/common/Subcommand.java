package io.authcsher.cli.common;

import com.google.errorprone.annotations.FormatMethod;
import java.io.PrintWriter;
import java.util.List;
import java.util.Locale;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** Gives a command its streams. Results go to {@link #out}, and all else to {@link #err}. */
@SuppressWarnings("NullAway.Init") // picocli sets the field.
public abstract class Subcommand {
  @Spec private CommandSpec spec;

  protected final PrintWriter out() {
    return spec.commandLine().getOut();
  }

  protected final PrintWriter err() {
    return spec.commandLine().getErr();
  }

  /** Returns the arguments as they were typed, starting with the command's name. */
  protected final List<String> arguments() {
    return spec.root().commandLine().getParseResult().originalArgs();
  }

  /** Prints a line at once. */
  @FormatMethod
  protected final void say(String format, Object... arguments) {
    out().println(String.format(Locale.ROOT, format, arguments));
    out().flush();
  }
}
