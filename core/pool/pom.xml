<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.authcsher</groupId>
    <artifactId>authcsher-parent</artifactId>
    <version>0.2.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>
  <artifactId>authcsher-pool</artifactId>

  <dependencies>
    <dependency>
      <groupId>io.authcsher</groupId>
      <artifactId>authcsher-lake</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>
</project>
