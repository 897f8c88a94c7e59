package io.authcsher.lake.internal.consumer;

import io.authcsher.lake.internal.authority.ApplicationDirectory;
import io.authcsher.lake.internal.authority.KeyInfo;
import io.authcsher.lake.internal.scheme.parameters.Planner;
import java.util.function.Predicate;

/**
 * Finds a key for a depth that a planner chose, so that nobody has to foresee that depth.
 *
 * @param maker makes the key if this home is the application's too
 */
public record KeyChooser(ApplicationDirectory applications, Maker maker) {
  private static final Object MAKING = new Object();

  public interface Maker {
    /** Gives the application a key of that depth, or does nothing if its home is elsewhere. */
    void addKeyIfHere(String application, int depth);
  }

  /**
   * Returns the cheapest key of that depth on at least that ring. If there is none and none can be
   * made, the error has the command that makes one.
   */
  public KeyInfo keyFor(String application, int depth, int ringBits) {
    Predicate<KeyInfo> suffices = key -> key.depth() >= depth && key.ringBits() >= ringBits;
    // The deepest key of a ring costs a read no more than the shallowest, so only that is made.
    int whole = Planner.maxDepth(Math.max(ringBits, Planner.contextRingBits(depth)));
    synchronized (MAKING) {
      if (applications.keys(application).stream().noneMatch(suffices)) {
        // A rejection is final, so no query may have a retired key replaced. A person must do that.
        applications.requireNoneRetired(application);
        maker.addKeyIfHere(application, whole);
      }
    }
    return applications.keys(application).stream()
        .filter(suffices)
        .findFirst()
        .orElseThrow(() -> ApplicationDirectory.noKey(application, whole));
  }

  /**
   * Returns the cheapest such key of the key authority's making, which is the only kind that a
   * ruled table is read under. The authority makes it if there is none.
   */
  public KeyInfo issuedKeyFor(String application, int depth, int ringBits) {
    int ring = Math.max(ringBits, Planner.contextRingBits(depth));
    return applications.issuedKeys(application).stream()
        .filter(key -> key.ringBits() >= ring)
        .findFirst()
        .orElseGet(
            () -> {
              applications.requireNoneRetired(application);
              return applications.issue(application, ring);
            });
  }
}
