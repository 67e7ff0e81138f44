package io.gridspan.portal.web;

import io.gridspan.core.agent.Enrolment;
import io.gridspan.core.agent.Machine;
import io.gridspan.core.agent.Poll;
import io.gridspan.core.agent.Report;
import io.gridspan.core.job.LinkStats;
import java.util.Set;
import org.springframework.boot.jackson.autoconfigure.JsonFactoryBuilderCustomizer;
import org.springframework.boot.jackson.autoconfigure.JsonMapperBuilderCustomizer;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import tools.jackson.core.JsonParser;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.MapperFeature;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.deser.DeserializationProblemHandler;

/** How request bodies are read. */
@Configuration(proxyBeanMethods = false)
class JsonSetup {
  static final int MAX_BYTES = 16 << 20;
  static final int MAX_DEPTH = 32;

  /** What an agent sends, which may be newer than this portal. */
  private static final Set<Class<?>> OPEN =
      Set.of(Enrolment.class, Poll.class, Machine.class, Report.class, LinkStats.class);

  @Bean
  JsonFactoryBuilderCustomizer jsonLimits() {
    return factory ->
        factory.streamReadConstraints(
            StreamReadConstraints.builder()
                .maxDocumentLength(MAX_BYTES)
                .maxTokenCount(500_000)
                .maxNestingDepth(MAX_DEPTH)
                .build());
  }

  /** A field that a user has misspelt is refused, rather than silently left at its default. */
  @Bean
  JsonMapperBuilderCustomizer jsonRules() {
    return mapper ->
        mapper
            .disable(DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES)
            .disable(DeserializationFeature.ACCEPT_FLOAT_AS_INT)
            .enable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .enable(MapperFeature.ACCEPT_CASE_INSENSITIVE_ENUMS)
            .addHandler(new AgentTolerance());
  }

  private static final class AgentTolerance extends DeserializationProblemHandler {
    @Override
    public boolean handleUnknownProperty(
        DeserializationContext context,
        JsonParser parser,
        ValueDeserializer<?> deserializer,
        Object target,
        String name) {
      Class<?> type = target instanceof Class<?> given ? given : target.getClass();
      if (!OPEN.contains(type.getNestHost())) {
        return false;
      }
      parser.skipChildren();
      return true;
    }
  }
}
