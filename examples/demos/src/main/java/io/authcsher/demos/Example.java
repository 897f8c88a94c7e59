package io.authcsher.demos;

import picocli.CommandLine.Command;

@Command(
    name = "example",
    description = "Run a worked example on throwaway keys.",
    subcommands = {
      TreeExample.class,
      ClinicsExample.class,
      StudyExample.class,
      AuditExample.class,
      DataflowExample.Carts.class,
      DataflowExample.Classifier.class,
      PoolExample.Hospitals.class,
      PoolExample.Doors.class
    })
final class Example {}
