package io.authcsher.examples;

import io.authcsher.lake.Block;
import io.authcsher.lake.Consumer;
import io.authcsher.lake.Encrypted;
import io.authcsher.lake.Field;
import io.authcsher.lake.Home;
import io.authcsher.lake.ValueType;
import io.authcsher.lake.WriteMode;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Runs the whole protocol without Spark, on a payroll that is summed but never seen. */
public final class PlainJava {
  private PlainJava() {}

  public static void main(String[] arguments) throws IOException {
    Home home = Home.init(Files.createTempDirectory("authcsher-example"));

    List<Field> fields =
        List.of(new Field("team", ValueType.STRING), new Field("salary", ValueType.INT));
    List<Object[]> records = List.of(new Object[] {"red", 61_000}, new Object[] {"blue", 74_500});
    home.producer().write("payroll", fields, WriteMode.APPEND, Map.of("clear", "team"), records);

    Consumer consumer = home.consumer();
    Encrypted total;
    try (Stream<Block> blocks = consumer.read("payroll", List.of("salary"), Map.of())) {
      total = consumer.sum(blocks.map(block -> block.encrypted("salary")));
    }

    System.out.println(home.application("default").open(total).value());
  }
}
