package io.gridspan.portal.database;

import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;

/** How to reach a PostgreSQL database. */
public record Database(String url, String user, String password) {
  public Connection connect() throws SQLException {
    return DriverManager.getConnection(url, user, password);
  }

  /** Connects, or fails in words for the operator. */
  public Connection open() throws IOException {
    try {
      return connect();
    } catch (SQLException e) {
      String cause = String.valueOf(e.getMessage()).replace(url, toString());
      throw new IOException("cannot connect to the database " + this + ": " + cause, e);
    }
  }

  @Override
  public String toString() {
    // Its parameters may hold a password.
    return url.replaceAll("\\?.*", "");
  }
}
