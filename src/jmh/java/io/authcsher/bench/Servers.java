package io.authcsher.bench;

import io.authcsher.cli.process.ServiceProcess;
import io.authcsher.demos.Sandbox;
import io.authcsher.lake.Home;
import io.authcsher.lake.internal.home.Settings;
import io.authcsher.lake.internal.protocol.wire.Service;
import java.io.IOException;
import java.nio.file.Path;

/**
 * An S3 server and a keeper as processes, and a home that uses them. They end with this process,
 * since a teardown would take their CPU time out of the last iteration.
 */
final class Servers {
  private final Sandbox sandbox = new Sandbox();
  private final Settings settings;

  Servers() throws IOException, InterruptedException {
    Runtime.getRuntime().addShutdownHook(new Thread(sandbox::close));
    String s3 = sandbox.startS3("bench");
    sandbox.shareCredentials();
    Home.init(sandbox.file("home"));
    this.settings =
        Settings.of(sandbox.file("home"))
            .with("s3.endpoint", s3)
            .with("trust", sandbox.file("tls.pem").toString())
            .with("lake", "s3://bench/lake");
    settings.save();
  }

  Settings settings() {
    return settings;
  }

  Path file(String name) {
    return sandbox.file(name);
  }

  ServiceProcess startKeeper(boolean tls) {
    return sandbox.serve(Service.KEEPER, "home", tls);
  }
}
