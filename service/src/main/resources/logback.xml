<configuration>
  <!-- Standard output carries only the service's address. No message or trace can start a line of its own. -->
  <appender name="stderr" class="ch.qos.logback.core.ConsoleAppender">
    <target>System.err</target>
    <encoder>
      <pattern>%d{ISO8601} %level %logger{0}: %replace(%msg){'[\p{Cc}\p{Zl}\p{Zp}]', '?'}%replace(%ex){'[\p{Cc}\p{Zl}\p{Zp}]+', ' | '}%nopex%n</pattern>
    </encoder>
  </appender>
  <!-- At the level DEBUG, the HTTP client would print credentials and everything that it transfers. -->
  <logger name="org.apache.hc" level="WARN" />
  <root level="WARN">
    <appender-ref ref="stderr" />
  </root>
</configuration>
