<configuration>
  <appender name="stderr" class="ch.qos.logback.core.ConsoleAppender">
    <target>System.err</target>
    <encoder>
      <pattern>%d{yyyy-MM-dd HH:mm:ss} %level %logger{0}: %msg%n</pattern>
    </encoder>
  </appender>
  <logger name="io.gridspan" level="INFO"/>
  <!-- The command reports a failed start itself, in one line. -->
  <logger name="org.springframework.boot.SpringApplication" level="OFF"/>
  <logger name="org.springframework.boot.diagnostics" level="OFF"/>
  <logger name="org.springdoc" level="ERROR"/>
  <logger name="org.springframework.web.servlet.PageNotFound" level="ERROR"/>
  <root level="WARN">
    <appender-ref ref="stderr"/>
  </root>
</configuration>
