<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.authcsher</groupId>
    <artifactId>authcsher-parent</artifactId>
    <version>0.2.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>
  <artifactId>authcsher-dataflow</artifactId>

  <dependencies>
    <dependency>
      <groupId>io.authcsher</groupId>
      <artifactId>authcsher-lake</artifactId>
      <version>${project.version}</version>
    </dependency>
    <!-- Only for its build of libsodium. -->
    <dependency>
      <groupId>com.goterl</groupId>
      <artifactId>lazysodium-java</artifactId>
      <version>5.1.4</version>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <!-- Only the compiler needs it, so it stays out of executors and the trusted module. -->
    <dependency>
      <groupId>org.ow2.asm</groupId>
      <artifactId>asm-analysis</artifactId>
      <version>${asm.version}</version>
      <optional>true</optional>
    </dependency>
  </dependencies>
</project>
