package io.gridspan.tests.portal;

import io.gridspan.tests.support.Workspace;
import java.io.IOException;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * One portal with the sites a and b for all test classes that register this in a static field,
 * since a start takes seconds. They leave those sites as they are, and give what they add names of
 * their own.
 */
public final class SharedPortal implements BeforeAllCallback {
  private Portal portal;

  private record Started(Workspace work, Portal portal) implements AutoCloseable {
    @Override
    public void close() throws IOException {
      work.close(true);
    }
  }

  @Override
  public void beforeAll(ExtensionContext context) throws IOException {
    ExtensionContext.Store store = context.getRoot().getStore(ExtensionContext.Namespace.GLOBAL);
    if (store.get(Started.class) == null) {
      Workspace work = new Workspace();
      work.beforeEach(context);
      Portal fresh = new Portal(work, "limits.unpacked = 64M");
      store.put(Started.class, new Started(work, fresh));
      fresh.start();
    }
    portal = store.get(Started.class, Started.class).portal();
  }

  public Portal get() {
    return portal;
  }
}
