package io.authcsher.demos;

import io.authcsher.cli.common.ExtraCommands;
import java.util.List;

/** Gives the command line its commands 'demo' and 'example'. */
public final class DemoCommands implements ExtraCommands {
  @Override
  public List<Class<?>> commands() {
    return List.of(Demo.class, Example.class);
  }
}
