package io.gridspan.agents.worker;

import io.gridspan.agents.http.Refusal;
import io.gridspan.agents.http.WebSockets;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Optional;
import java.util.function.Consumer;

/** Where a link calls the portal. */
interface Door {
  WebSockets.Connection connect(Consumer<ByteBuffer> onMessage)
      throws IOException, InterruptedException;

  /** Why calling again is of no use, if that is so. */
  Optional<Ending> afterRefusal(Refusal refusal);
}
