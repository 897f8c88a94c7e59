package io.authcsher.cli.query;

import io.authcsher.cli.common.HomeOption;
import io.authcsher.cli.common.Subcommand;
import io.authcsher.lake.internal.application.Opener;
import io.authcsher.lake.internal.common.store.Location;
import io.authcsher.lake.internal.home.Wiring;
import io.authcsher.lake.internal.protocol.result.Received;
import io.authcsher.lake.internal.protocol.result.ResultRows;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "open",
    description = "As the application, verify and decrypt a result that a job exported.",
    footer = {"%nExample:", "  authcsher open s3://results/ages --format csv"})
@SuppressWarnings("NullAway.Init") // picocli sets the field.
public final class Open extends Subcommand implements Callable<Integer> {
  @Parameters(paramLabel = "DIR", description = "A folder or S3 prefix.")
  private String folder;

  @Mixin private final AnswerOptions answer = new AnswerOptions();
  @Mixin private final HomeOption home = new HomeOption();

  @Override
  public Integer call() throws IOException {
    Wiring wiring = home.wiring();
    Opener opener = wiring.opener(answer.application);
    Received result = opener.receive(wiring.stores().at(Location.parse(folder)));
    if (result instanceof ResultRows) {
      err()
          .printf(
              "The result was made at %s by release 0.1.0, which did not sign its query.%n",
              result.made());
    }
    answer.print(result, opener, out(), err(), err()::println);
    return 0;
  }
}
