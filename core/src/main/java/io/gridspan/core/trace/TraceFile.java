package io.gridspan.core.trace;

import java.io.IOException;
import java.io.InputStream;

/** A trace that is one file of text, which can be read from its start any number of times. */
public interface TraceFile {
  /** Its name in messages. */
  String name();

  /** Its text in UTF-8, uncompressed and without a byte order mark. */
  InputStream open() throws IOException;
}
