package io.authcsher.lake.internal.api;

import io.authcsher.lake.Answer;
import io.authcsher.lake.Application;
import io.authcsher.lake.Encrypted;
import io.authcsher.lake.OpenFheBlock;
import io.authcsher.lake.internal.application.Opener;
import io.authcsher.lake.internal.protocol.value.Twins;
import io.authcsher.lake.internal.protocol.value.Value;
import java.util.List;

/** Opens values with the keys of one of a home's applications. */
final class LakeApplication extends Application {
  private final Opener opener;

  LakeApplication(Opener opener) {
    this.opener = opener;
  }

  @Override
  public Answer open(Encrypted value) {
    return open(List.of(value)).get(0);
  }

  @Override
  public OpenFheBlock toOpenFhe(Encrypted block) {
    return opener.toOpenFhe(forOpenFhe(block));
  }

  @Override
  public byte[] secretKeyToOpenFhe(Encrypted block) {
    return opener.secretKeyToOpenFhe(forOpenFhe(block));
  }

  @Override
  public List<Answer> open(List<Encrypted> values) {
    return opener.open(values.stream().map(EncryptedValue::valueOf).toList());
  }

  private static Value forOpenFhe(Encrypted block) {
    return EncryptedValue.valueOf(block) instanceof Twins twins && twins.approximate() != null
        ? twins.approximate()
        : EncryptedValue.valueOf(block);
  }
}
