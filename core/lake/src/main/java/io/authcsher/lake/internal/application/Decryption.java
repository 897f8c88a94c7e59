package io.authcsher.lake.internal.application;

import static java.util.Objects.requireNonNull;

import io.authcsher.he.SecretKey;
import io.authcsher.lake.Answer;
import io.authcsher.lake.internal.protocol.value.BlockValue;
import io.authcsher.lake.internal.protocol.value.Lineage;
import io.authcsher.lake.internal.protocol.value.Total;
import io.authcsher.lake.internal.protocol.value.Twins;
import io.authcsher.lake.internal.protocol.value.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/**
 * Turns values whose seals were accepted into answers, each with a bound on its error. It refuses
 * an answer that may be nothing but error.
 */
record Decryption(Map<UUID, SecretKey> keys) {
  List<Answer> of(List<Value> values) {
    RecordAnswers records = new RecordAnswers();
    List<Answer> answers = new ArrayList<>();
    values.forEach(value -> answers.add(answer(value, records)));
    records.requireDigitsInEveryColumn();
    return List.copyOf(answers);
  }

  private Answer answer(Value given, RecordAnswers records) {
    Value value = given instanceof Twins twins ? twins.exact() : given;
    Lineage lineage = value.lineage();
    if (lineage == null) {
      return TotalAnswers.ofNoRows((Total) value);
    }
    Numbers numbers = new Numbers(requireNonNull(keys.get(lineage.key())));
    boolean asDecimals = lineage.exact() && !(given instanceof Twins);
    return value instanceof BlockValue block
        ? records.of(block, numbers, asDecimals)
        : TotalAnswers.of((Total) value, numbers, asDecimals);
  }
}
