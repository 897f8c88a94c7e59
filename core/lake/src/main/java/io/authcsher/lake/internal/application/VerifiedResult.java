package io.authcsher.lake.internal.application;

import io.authcsher.lake.Origin;
import io.authcsher.lake.ValueType;
import io.authcsher.lake.internal.protocol.piece.Listing;
import io.authcsher.lake.internal.protocol.result.Contents;
import io.authcsher.lake.internal.protocol.result.ResultRows;
import io.authcsher.lake.internal.protocol.result.SignedResult;
import java.util.List;

/**
 * A result that is whole, and as a consumer signed it for this application. Nothing of it is
 * decrypted yet. It can be used for as long as its pieces are kept.
 */
public final class VerifiedResult {
  /**
   * Says what the opened rows of one input of a query will hold.
   *
   * @param margins for each sum after the keys, what its noise stays within
   */
  public record Input(List<ValueType> keys, List<Double> margins) {}

  private final Opener opener;
  private final Contents contents;

  /** Throws if any piece is changed, missing, repeated or from another run. */
  public VerifiedResult(Opener opener, SignedResult pieces) {
    this.opener = opener;
    this.contents = opener.verify(pieces);
  }

  public Origin origin() {
    return contents.head().origin();
  }

  /** Returns false for a result that has {@link #rows} in place of a query's sums. */
  public boolean isQuery() {
    return contents.isQuery();
  }

  /** Returns the encoded plan that is left to run on a query's opened rows. */
  public byte[] remainder() {
    return contents.head().plan();
  }

  public List<Input> inputs() {
    return contents.head().inputs().stream()
        .map(
            listing ->
                new Input(
                    listing.keys(), listing.measures().stream().map(Listing.Sum::margin).toList()))
        .toList();
  }

  /** Accepts every seal that any of a query's sums depends on, and only then decrypts. */
  public OpenedQuery open() {
    return opener.open(contents);
  }

  /** Returns the rows of a job that is no query. Their encrypted cells are yet to be opened. */
  public ResultRows rows() {
    return opener.rowsOf(contents);
  }
}
