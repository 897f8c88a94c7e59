package io.authcsher.lake.internal.common.codec;

import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

public final class Iterators {
  private Iterators() {}

  /** Flattens lazily, whereas an iterator over Stream.flatMap buffers each inner stream whole. */
  public static <A, B> Iterator<B> flatten(Iterator<A> outer, Function<A, Iterator<B>> expand) {
    return new Iterator<>() {
      private Iterator<B> inner = Collections.emptyIterator();

      @Override
      public boolean hasNext() {
        while (!inner.hasNext() && outer.hasNext()) {
          inner = expand.apply(outer.next());
        }
        return inner.hasNext();
      }

      @Override
      public B next() {
        if (!hasNext()) {
          throw new NoSuchElementException();
        }
        return inner.next();
      }
    };
  }

  public static <A, B> Iterator<B> map(Iterator<A> all, Function<A, B> change) {
    return stream(all).map(change).iterator();
  }

  /** Goes through each iterator in turn, and makes none before the one before it has ended. */
  @SafeVarargs
  public static <T> Iterator<T> inTurn(Supplier<Iterator<T>>... steps) {
    return flatten(IntStream.range(0, steps.length).iterator(), step -> steps[step].get());
  }

  public static <T> Stream<T> stream(Iterator<T> iterator) {
    return StreamSupport.stream(
        Spliterators.spliteratorUnknownSize(iterator, Spliterator.ORDERED), false);
  }

  public static <T> Iterator<List<T>> batches(Iterator<T> all, int size) {
    return Stream.generate(() -> stream(all).limit(size).toList())
        .takeWhile(batch -> !batch.isEmpty())
        .iterator();
  }
}
