package io.gridspan.portal.database;

import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;

/** Keeps a second portal off a database, since the queue is run by one process. */
public final class DatabaseClaim implements AutoCloseable {
  /** "gridspan" in ASCII. */
  private static final long LOCK = 0x677269647370616eL;

  private final Connection connection;

  private DatabaseClaim(Connection connection) {
    this.connection = connection;
  }

  public static DatabaseClaim take(Database database) throws IOException {
    DatabaseClaim claim = new DatabaseClaim(database.open());
    try (Statement statement = claim.connection.createStatement()) {
      // The server needs a moment to notice a portal that was killed, and a minute for a dead host.
      statement.execute(
          "set lock_timeout = '5s'; set tcp_keepalives_idle = 30; set tcp_keepalives_interval = 10;"
              + " set tcp_keepalives_count = 3");
      statement.execute("select pg_advisory_lock(" + LOCK + ")");
      return claim;
    } catch (SQLException e) {
      claim.close();
      throw new IOException("another portal is using the database " + database, e);
    }
  }

  @Override
  public void close() {
    try {
      connection.close();
    } catch (SQLException alreadyLost) {
      // The lock went with it.
    }
  }
}
