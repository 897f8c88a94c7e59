<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <groupId>io.authcsher</groupId>
  <artifactId>authcsher-parent</artifactId>
  <version>0.2.0</version>
  <packaging>pom</packaging>

  <name>authcsher</name>
  <description>A Spark table format for numbers too sensitive to show to whoever stores them or computes on them.</description>
  <licenses>
    <license>
      <name>Apache-2.0</name>
      <url>https://www.apache.org/licenses/LICENSE-2.0</url>
    </license>
  </licenses>

  <modules>
    <module>native</module>
    <module>core/query</module>
    <module>core/lake</module>
    <module>core/audit</module>
    <module>core/dataflow</module>
    <module>core/pool</module>
    <module>service</module>
    <module>spark-connector</module>
    <module>cli</module>
    <module>examples</module>
    <module>examples/demos</module>
    <module>examples/s3-server</module>
    <module>src/test</module>
    <module>src/fuzz</module>
    <module>src/jmh</module>
  </modules>

  <properties>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <maven.compiler.release>17</maven.compiler.release>
    <maven.compiler.failOnWarning>true</maven.compiler.failOnWarning>
    <!-- An OpenFHE 1.4.2 installation, or "pinned" to let the build obtain one. -->
    <openfhe.home>pinned</openfhe.home>
    <!-- With false, the native libraries may need a newer system than docs/install.md promises. -->
    <native.portable>true</native.portable>
    <skipTests>false</skipTests>
    <!-- CI runs the heavy tests too. -->
    <excludedGroups>heavy,slow</excludedGroups>
    <forkCount>2</forkCount>
    <!-- Java's optimising compiler would spend a third of a test's CPU time on libraries that barely run. The
         directives keep it for our own code, and for ciphers and hashes, which need the CPU's instructions. -->
    <test.compiler>-XX:+UnlockDiagnosticVMOptions -XX:-DisplayVMOutput "-XX:CompilerDirectivesFile=${maven.multiModuleProjectDirectory}/.mvn/tests.directives"</test.compiler>
    <!-- The end-to-end tests start an S3 server of their own, unless they are given an endpoint. -->
    <s3.endpoint />
    <s3.identity>test-identity</s3.identity>
    <s3.credential>test-credential</s3.credential>
    <spark.version>4.0.5</spark.version>
    <aws.version>2.59.7</aws.version>
    <asm.version>9.11.1</asm.version>
    <jmh.version>1.37</jmh.version>
    <tpch.version>1.2</tpch.version>
    <slf4j.version>2.0.20</slf4j.version>
    <errorprone>-Xplugin:ErrorProne -Xep:ArrayRecordComponent:OFF -XepExcludedPaths:.*/generated-sources/.* -XepOpt:NullAway:AnnotatedPackages=io.authcsher</errorprone>
    <!-- What Spark needs of Java 17. -->
    <spark.opens>--add-opens=java.base/java.lang=ALL-UNNAMED --add-opens=java.base/java.lang.invoke=ALL-UNNAMED --add-opens=java.base/java.nio=ALL-UNNAMED --add-opens=java.base/java.net=ALL-UNNAMED --add-opens=java.base/java.util=ALL-UNNAMED --add-opens=java.base/sun.nio.ch=ALL-UNNAMED --add-opens=java.base/sun.util.calendar=ALL-UNNAMED</spark.opens>
  </properties>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>org.apache.spark</groupId>
        <artifactId>spark-sql_2.13</artifactId>
        <version>${spark.version}</version>
      </dependency>
      <dependency>
        <groupId>org.apache.spark</groupId>
        <artifactId>spark-mllib_2.13</artifactId>
        <version>${spark.version}</version>
      </dependency>
      <dependency>
        <groupId>net.java.dev.jna</groupId>
        <artifactId>jna</artifactId>
        <version>5.19.1</version>
      </dependency>
      <dependency>
        <groupId>org.slf4j</groupId>
        <artifactId>slf4j-api</artifactId>
        <version>${slf4j.version}</version>
      </dependency>
      <dependency>
        <groupId>org.junit</groupId>
        <artifactId>junit-bom</artifactId>
        <version>5.14.5</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <dependencies>
    <dependency>
      <groupId>org.jspecify</groupId>
      <artifactId>jspecify</artifactId>
      <version>1.0.1</version>
    </dependency>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.assertj</groupId>
      <artifactId>assertj-core</artifactId>
      <version>3.27.7</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.awaitility</groupId>
      <artifactId>awaitility</artifactId>
      <version>4.3.0</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <pluginManagement>
      <plugins>
        <plugin>
          <artifactId>maven-clean-plugin</artifactId>
          <version>3.5.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-resources-plugin</artifactId>
          <version>3.5.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-jar-plugin</artifactId>
          <version>3.5.1</version>
        </plugin>
        <plugin>
          <artifactId>maven-install-plugin</artifactId>
          <version>3.2.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-dependency-plugin</artifactId>
          <version>3.11.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-shade-plugin</artifactId>
          <version>3.6.2</version>
        </plugin>
        <plugin>
          <groupId>org.codehaus.mojo</groupId>
          <artifactId>exec-maven-plugin</artifactId>
          <version>3.6.4</version>
        </plugin>
        <plugin>
          <groupId>org.cyclonedx</groupId>
          <artifactId>cyclonedx-maven-plugin</artifactId>
          <version>2.9.3</version>
        </plugin>
      </plugins>
    </pluginManagement>
    <plugins>
      <plugin>
        <artifactId>maven-enforcer-plugin</artifactId>
        <version>3.7.0</version>
        <executions>
          <execution>
            <goals>
              <goal>enforce</goal>
            </goals>
            <configuration>
              <rules>
                <requireJavaVersion>
                  <version>[17,)</version>
                  <message>The build needs JDK 17 or later.</message>
                </requireJavaVersion>
                <requireFilesExist>
                  <files>
                    <file>${java.home}/include/jni.h</file>
                  </files>
                  <message>The build needs a JDK, not a JRE. On Debian or Ubuntu: apt-get install default-jdk-headless</message>
                </requireFilesExist>
              </rules>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <version>3.16.0</version>
        <configuration>
          <parameters>true</parameters>
          <showWarnings>true</showWarnings>
          <compilerArgs>
            <arg>-XDcompilePolicy=simple</arg>
            <arg>--should-stop=ifError=FLOW</arg>
            <arg>${errorprone} -Xep:NullAway:ERROR</arg>
          </compilerArgs>
          <annotationProcessorPaths>
            <path>
              <groupId>com.google.errorprone</groupId>
              <artifactId>error_prone_core</artifactId>
              <version>2.42.0</version>
            </path>
            <path>
              <groupId>com.uber.nullaway</groupId>
              <artifactId>nullaway</artifactId>
              <version>0.14.4</version>
            </path>
          </annotationProcessorPaths>
        </configuration>
        <executions>
          <execution>
            <id>default-testCompile</id>
            <configuration>
              <compilerArgs>
                <arg>-XDcompilePolicy=simple</arg>
                <arg>--should-stop=ifError=FLOW</arg>
                <arg>${errorprone} -Xep:NullAway:OFF</arg>
              </compilerArgs>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <version>3.6.1</version>
        <configuration>
          <argLine>-Xmx3g -XX:+UseSerialGC ${test.compiler} ${spark.opens}</argLine>
          <forkCount>${forkCount}</forkCount>
          <environmentVariables>
            <AWS_EC2_METADATA_DISABLED>true</AWS_EC2_METADATA_DISABLED>
            <AWS_ACCESS_KEY_ID>${s3.identity}</AWS_ACCESS_KEY_ID>
            <AWS_SECRET_ACCESS_KEY>${s3.credential}</AWS_SECRET_ACCESS_KEY>
            <SPARK_LOCAL_IP>127.0.0.1</SPARK_LOCAL_IP>
          </environmentVariables>
        </configuration>
      </plugin>
      <plugin>
        <groupId>com.diffplug.spotless</groupId>
        <artifactId>spotless-maven-plugin</artifactId>
        <version>3.11.0</version>
        <configuration>
          <java>
            <includes>
              <include>src/main/java/**/*.java</include>
              <include>src/test/java/**/*.java</include>
              <include>java/**/*.java</include>
            </includes>
            <googleJavaFormat>
              <version>1.28.0</version>
              <reflowLongStrings>true</reflowLongStrings>
            </googleJavaFormat>
          </java>
        </configuration>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <id>slow</id>
      <properties>
        <excludedGroups />
        <!-- Bootstrapping takes 6 GB, and the soak test measures memory. -->
        <forkCount>1</forkCount>
        <test.compiler />
      </properties>
    </profile>
    <profile>
      <id>release</id>
      <modules>
        <module>release</module>
      </modules>
    </profile>
  </profiles>
</project>
