package io.gridspan.tests.portal;

import io.gridspan.tests.support.Workspace;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * One portal with the sites a and b for all test classes that register this in a static field,
 * since a start takes seconds. They leave those sites as they are, and give what they add names of
 * their own.
 */
public final class SharedPortal implements BeforeAllCallback {
  /** It hashes many passwords, which only the optimising compiler does quickly. */
  private static final String DIRECTIVES =
      """
      [{"match": ["sun/security/*.*", "com/sun/crypto/*.*"], "c2": {"Exclude": false}},
       {"match": "*.*", "c2": {"Exclude": true}}]
      """;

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
      Path directives = work.write("compiler-directives.json", DIRECTIVES);
      fresh
          .brief("-XX:+UnlockDiagnosticVMOptions -XX:CompilerDirectivesFile=" + directives)
          .start();
    }
    portal = store.get(Started.class, Started.class).portal();
  }

  public Portal get() {
    return portal;
  }
}
