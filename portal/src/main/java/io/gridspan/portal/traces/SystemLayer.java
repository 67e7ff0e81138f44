package io.gridspan.portal.traces;

import io.gridspan.core.trace.metadata.Field;
import io.gridspan.core.trace.metadata.Metadata;
import jakarta.persistence.Embeddable;
import java.util.function.BiConsumer;

/** The machine as it was when the trace was recorded. */
@Embeddable
record SystemLayer(
    String systemName,
    String architecture,
    String processors,
    String clock,
    String memory,
    String cache,
    String network,
    String io,
    String communicationLibraries,
    String numericLibraries,
    String parallelizationTools) {

  static SystemLayer of(Metadata metadata) {
    return new SystemLayer(
        metadata.get(Field.SYSTEM),
        metadata.get(Field.ARCHITECTURE),
        metadata.get(Field.PROCESSORS),
        metadata.get(Field.CLOCK),
        metadata.get(Field.MEMORY),
        metadata.get(Field.CACHE),
        metadata.get(Field.NETWORK),
        metadata.get(Field.IO),
        metadata.get(Field.COMMUNICATION_LIBRARIES),
        metadata.get(Field.NUMERIC_LIBRARIES),
        metadata.get(Field.PARALLELIZATION_TOOLS));
  }

  void forEach(BiConsumer<Field, String> action) {
    action.accept(Field.SYSTEM, systemName);
    action.accept(Field.ARCHITECTURE, architecture);
    action.accept(Field.PROCESSORS, processors);
    action.accept(Field.CLOCK, clock);
    action.accept(Field.MEMORY, memory);
    action.accept(Field.CACHE, cache);
    action.accept(Field.NETWORK, network);
    action.accept(Field.IO, io);
    action.accept(Field.COMMUNICATION_LIBRARIES, communicationLibraries);
    action.accept(Field.NUMERIC_LIBRARIES, numericLibraries);
    action.accept(Field.PARALLELIZATION_TOOLS, parallelizationTools);
  }
}
