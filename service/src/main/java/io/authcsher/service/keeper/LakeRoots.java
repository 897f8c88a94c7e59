package io.authcsher.service.keeper;

import static io.authcsher.lake.internal.text.Text.quote;

import io.authcsher.lake.DeniedException;
import io.authcsher.lake.internal.common.store.Location;
import java.io.IOException;
import java.util.List;

/** The only places that the keeper reads from. */
record LakeRoots(List<Location> roots) {
  Location admit(Location table) {
    if (roots.stream()
        .noneMatch(
            root -> table.isWithin(root) && withoutLinks(table).isWithin(withoutLinks(root)))) {
      throw new DeniedException(
          "The table %s is outside this keeper's roots. Add its folder or prefix to the keeper's setting 'roots'."
              .formatted(quote(table)));
    }
    return table;
  }

  private static Location withoutLinks(Location location) {
    try {
      return location.isS3() ? location : new Location(location.path().toFile().getCanonicalPath());
    } catch (IOException e) {
      throw new DeniedException(
          "The keeper cannot resolve %s. Check the path and its permissions."
              .formatted(quote(location)));
    }
  }
}
