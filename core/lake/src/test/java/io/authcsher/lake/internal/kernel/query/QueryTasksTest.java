package io.authcsher.lake.internal.kernel.query;

import static org.assertj.core.api.Assertions.assertThat;

import io.authcsher.lake.ValueType;
import io.authcsher.lake.internal.application.OpenedQuery;
import io.authcsher.lake.internal.application.VerifiedResult;
import io.authcsher.lake.internal.common.codec.Iterators;
import io.authcsher.lake.internal.home.Settings;
import io.authcsher.lake.internal.kernel.Kernel;
import io.authcsher.lake.internal.kernel.scan.TableRead;
import io.authcsher.lake.internal.protocol.result.SignedResult;
import java.math.BigInteger;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.LongStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The tasks of a query run on any engine's rows. */
class QueryTasksTest {
  @TempDir Path folder;

  /** The largest count fills several pieces. */
  @ParameterizedTest
  @ValueSource(ints = {0, 1, 600_000})
  void aClearInputListsEachRowOnceAndInOrder(int count) {
    Kernel.createHome(Settings.of(folder));
    Kernel kernel = Kernel.of(Settings.of(folder));
    Numbers numbers = new Numbers(count);
    PlannedQuery query =
        kernel
            .recipient(null)
            .plan(
                new PlannedQuery.Compiled("a test", new byte[0], "", Rules.NONE),
                List.of(),
                () -> List.of(numbers));
    QueryTasks tasks = query.tasks();

    Iterator<byte[]> listed = Iterators.map(tasks.list(0, 0, numbers.rows()), Map.Entry::getValue);
    List<byte[]> pieces = Iterators.stream(tasks.merge(0, listed, true)).toList();

    VerifiedResult result =
        new VerifiedResult(
            kernel.application(null),
            new SignedResult(pieces.size(), pieces::get, Instant.EPOCH, () -> {}));
    try (OpenedQuery opened = result.open()) {
      assertThat(Iterators.stream(opened.rows(0)).mapToLong(row -> (Long) row[0]).toArray())
          .isEqualTo(LongStream.range(0, count).toArray());
    }
  }

  /** One task holds the numbers from 0 up. */
  private record Numbers(int count) implements QueryInput {
    @Override
    public Sums sums() {
      return null;
    }

    @Override
    public List<ValueType> keys() {
      return List.of(ValueType.LONG);
    }

    @Override
    public List<TableRead> clearReads() {
      return List.of();
    }

    @Override
    public int tasks() {
      return 1;
    }

    @Override
    public List<long[]> inEachTask(Pass pass) {
      return List.of(pass.over(rows()));
    }

    @Override
    public List<long[]> inFirstRows(int first, Pass pass) {
      throw new UnsupportedOperationException();
    }

    @Override
    public Optional<String> storedColumnAt(int column) {
      return Optional.empty();
    }

    InputRows rows() {
      return new InputRows() {
        long number = -1;

        @Override
        public boolean next() {
          return ++number < count;
        }

        @Override
        public boolean isNullAt(int column) {
          return false;
        }

        @Override
        public long longAt(int column, ValueType type) {
          return number;
        }

        @Override
        public double doubleAt(int column, ValueType type) {
          throw new UnsupportedOperationException();
        }

        @Override
        public BigInteger unscaledAt(int column, ValueType type) {
          throw new UnsupportedOperationException();
        }

        @Override
        public byte[] bytesAt(int column, ValueType type) {
          throw new UnsupportedOperationException();
        }
      };
    }
  }
}
