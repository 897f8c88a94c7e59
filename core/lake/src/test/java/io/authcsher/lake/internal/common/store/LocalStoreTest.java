package io.authcsher.lake.internal.common.store;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LocalStoreTest {
  @Test
  void aSampleHasWholeObjectsFromAnyDepth(@TempDir Path folder) {
    Store store = new LocalStore(folder.resolve("table"));
    assertThat(store.sample(2)).isEmpty();
    List<String> names = List.of("a", "b/c", "b/d/e");
    names.forEach(name -> store.createFresh(name, new byte[1]));
    store.createFresh("b/" + LocalStore.UNFINISHED + "1", new byte[1]);
    assertThat(store.sample(9)).containsExactlyInAnyOrderElementsOf(names);
    assertThat(store.sample(2)).hasSize(2).isSubsetOf(names);
  }
}
