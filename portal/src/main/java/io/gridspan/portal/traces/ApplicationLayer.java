package io.gridspan.portal.traces;

import io.gridspan.core.trace.metadata.Field;
import io.gridspan.core.trace.metadata.Metadata;
import jakarta.persistence.Embeddable;
import java.util.function.BiConsumer;

/** What is known of the program before it runs. */
@Embeddable
record ApplicationLayer(
    String applicationName,
    String domain,
    String algorithms,
    String languages,
    String api,
    String sourceLinks,
    String problemSize,
    String allocatedProcessors,
    String workDistribution,
    String dataDistribution) {

  static ApplicationLayer of(Metadata metadata) {
    return new ApplicationLayer(
        metadata.get(Field.APPLICATION),
        metadata.get(Field.DOMAIN),
        metadata.get(Field.ALGORITHMS),
        metadata.get(Field.LANGUAGES),
        metadata.get(Field.API),
        metadata.get(Field.SOURCE_LINKS),
        metadata.get(Field.PROBLEM_SIZE),
        metadata.get(Field.ALLOCATED_PROCESSORS),
        metadata.get(Field.WORK_DISTRIBUTION),
        metadata.get(Field.DATA_DISTRIBUTION));
  }

  void forEach(BiConsumer<Field, String> action) {
    action.accept(Field.APPLICATION, applicationName);
    action.accept(Field.DOMAIN, domain);
    action.accept(Field.ALGORITHMS, algorithms);
    action.accept(Field.LANGUAGES, languages);
    action.accept(Field.API, api);
    action.accept(Field.SOURCE_LINKS, sourceLinks);
    action.accept(Field.PROBLEM_SIZE, problemSize);
    action.accept(Field.ALLOCATED_PROCESSORS, allocatedProcessors);
    action.accept(Field.WORK_DISTRIBUTION, workDistribution);
    action.accept(Field.DATA_DISTRIBUTION, dataDistribution);
  }
}
