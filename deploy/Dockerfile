# From the repository's root, on x86-64: docker build -f deploy/Dockerfile --target service -t authcsher-service .
# The targets are service, cli, spark and s3.
ARG SPARK_IMAGE=spark:4.0.1-scala2.13-java17-ubuntu

# Built on Debian 12, the native library needs glibc 2.34. On a later release, the build's check of that can fail.
FROM debian:bookworm-slim AS build
RUN apt-get update \
    && apt-get install --yes --no-install-recommends default-jdk-headless maven g++ make cmake python3-pip
WORKDIR /source
COPY . .
RUN --mount=type=cache,target=/root/.m2 --mount=type=cache,target=/root/.cache \
    mvn --batch-mode --no-transfer-progress -DskipTests --projects cli,service,examples/demos,examples/s3-server --also-make package \
    && mkdir /s3 \
    && xargs --arg-file examples/s3-server/target/classpath.txt --delimiter : cp --target-directory /s3

# curl is for health checks, and openssl for deploy/bootstrap.
FROM debian:bookworm-slim AS runtime
RUN apt-get update \
    && apt-get install --yes --no-install-recommends default-jre-headless curl openssl \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --user-group --home-dir /tmp --no-create-home authcsher
# The native library is unpacked into /tmp, so a mount there must allow execution.
WORKDIR /tmp
ENV LANG=C.UTF-8 AUTHCSHER_HOME=/etc/authcsher/home
USER 10001:10001

# This target runs S3Proxy for compose.yaml.
FROM runtime AS s3
COPY --from=build /s3 /opt/s3
# It would otherwise log at the level DEBUG.
COPY --chmod=644 <<'SETTINGS' /opt/s3/logback.xml
<configuration>
  <appender name="out" class="ch.qos.logback.core.ConsoleAppender">
    <encoder><pattern>%d %level %logger{0}: %msg%n</pattern></encoder>
  </appender>
  <root level="INFO"><appender-ref ref="out"/></root>
</configuration>
SETTINGS
ENTRYPOINT ["java", "-cp", "/opt/s3:/opt/s3/*", "org.gaul.s3proxy.Main"]

# This target serves both the driver and the executors.
FROM ${SPARK_IMAGE} AS spark
COPY --from=build /source/spark-connector/target/authcsher-spark-*-all.jar /opt/spark/jars/

# It also runs 'serve consumer', which needs Spark's jars beside the service's.
FROM runtime AS cli
COPY --from=build /source/cli/target/lib /opt/authcsher/lib
COPY --from=build /source/cli/target/authcsher-cli.jar /source/cli/target/authcsher-demos.jar \
    /source/service/target/authcsher-service.jar /opt/authcsher/
COPY --chmod=755 <<'SCRIPT' /usr/local/bin/authcsher
#!/bin/sh
exec java -Djna.tmpdir=/tmp -Dauthcsher.service.jar=/opt/authcsher/authcsher-service.jar \
    -jar /opt/authcsher/authcsher-cli.jar "$@"
SCRIPT
EXPOSE 8473
ENTRYPOINT ["authcsher"]
CMD ["--help"]

# Takes keeper or keys, and then Spring Boot's settings.
FROM runtime AS service
COPY --from=build /source/service/target/authcsher-service.jar /opt/authcsher/
EXPOSE 8470 8471
ENTRYPOINT ["java", "-Djna.tmpdir=/tmp", "-XX:+ExitOnOutOfMemoryError", "-XX:+UseSerialGC", "-Xms96m", "-Xmn48m", "-jar", "/opt/authcsher/authcsher-service.jar"]
