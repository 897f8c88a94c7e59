package io.authcsher.lake.internal.authority;

import io.authcsher.lake.internal.common.store.Location;
import java.util.List;

/**
 * The tables that have a bare name. Each lies in the folder of that name, unless an alias says
 * otherwise.
 */
public record Lake(Registry registry, Location root) {

  public Location locate(String name) {
    return registry.locationOf(registry.authority().tableNamed(fullName(name)));
  }

  /** Returns the names of the tables that exist. */
  public List<String> names() {
    String prefix = registry.nameOf(root) + "/";
    return registry.authority().tableNames(prefix).stream()
        .map(name -> name.substring(prefix.length()))
        .toList();
  }

  public void rename(String from, String to) {
    registry.authority().moveName(registry.nameOf(locate(from)), fullName(from), fullName(to));
  }

  public boolean isExternal(String name) {
    return registry.authority().isExternal(fullName(name));
  }

  /** Gives a name to a table that is to outlive it. */
  public void link(String name, Location table) {
    registry.authority().moveName(registry.nameOf(table), "", fullName(name));
  }

  /** Frees a name, and leaves its table as it is. */
  public void unlink(String name) {
    registry.authority().moveName(registry.nameOf(locate(name)), fullName(name), "");
  }

  private String fullName(String name) {
    return registry.nameOf(root.resolve(name));
  }
}
