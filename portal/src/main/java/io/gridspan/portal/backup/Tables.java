package io.gridspan.portal.backup;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.postgresql.PGConnection;

/** The tables and sequences of a connection's schema, as its catalogue lists them. */
final class Tables {
  /** Flyway's own, which a restore makes anew. */
  private static final String HISTORY = "flyway_schema_history";

  private static final String FOREIGN_KEYS =
      " from pg_constraint where contype = 'f' and conparentid = 0"
          + " and connamespace = (select oid from pg_namespace where nspname = current_schema())";

  private final Connection connection;
  private final PGConnection postgres;

  Tables(Connection connection) throws SQLException {
    this.connection = connection;
    postgres = connection.unwrap(PGConnection.class);
  }

  boolean isEmpty() throws SQLException {
    return column("select tablename from pg_tables where schemaname = current_schema()").isEmpty();
  }

  /** A partitioned table's rows are in its partitions. */
  List<String> names() throws SQLException {
    return column(
        "select relname from pg_class c join pg_namespace n on n.oid = relnamespace"
            + " where nspname = current_schema() and relkind = 'r' and relname <> '"
            + HISTORY
            + "' order by 1");
  }

  String schemaVersion() throws SQLException {
    return column(
            "select version from "
                + HISTORY
                + " where success and version is not null order by installed_rank desc")
        .get(0);
  }

  /** They stand outside transactions, so they are at least as far as any row that is visible. */
  Map<String, Long> sequences() throws SQLException {
    Map<String, Long> values = new TreeMap<>();
    try (Statement statement = connection.createStatement();
        ResultSet rows =
            statement.executeQuery(
                "select sequencename, last_value from pg_sequences"
                    + " where schemaname = current_schema() and last_value is not null")) {
      while (rows.next()) {
        values.put(rows.getString(1), rows.getLong(2));
      }
    }
    return values;
  }

  /** Skips a sequence that is not there. */
  void setSequence(String name, long value) throws SQLException {
    try (PreparedStatement statement =
        connection.prepareStatement("select setval(to_regclass(quote_ident(?)), ?)")) {
      statement.setString(1, name);
      statement.setLong(2, value);
      statement.execute();
    }
  }

  /** Returns the number of rows. */
  long copyOut(String table, OutputStream out) throws SQLException, IOException {
    return postgres.getCopyAPI().copyOut("copy " + quote(table) + " to stdout", out);
  }

  /** Replaces a table's rows, and returns their number. No foreign key may point at it. */
  long copyIn(String table, InputStream in) throws SQLException, IOException {
    execute("truncate " + quote(table));
    return postgres.getCopyAPI().copyIn("copy " + quote(table) + " from stdin", in);
  }

  /**
   * Lets tables be filled in any order, without a superuser's rights. Returns the statements that
   * bring the keys back, and so check them.
   */
  List<String> dropForeignKeys() throws SQLException {
    List<String> again =
        column(
            "select format('alter table %s add constraint %I %s', conrelid::regclass, conname, pg_get_constraintdef(oid))"
                + FOREIGN_KEYS);
    for (String drop :
        column(
            "select format('alter table %s drop constraint %I', conrelid::regclass, conname)"
                + FOREIGN_KEYS)) {
      execute(drop);
    }
    return again;
  }

  List<String> column(String query) throws SQLException {
    List<String> values = new ArrayList<>();
    try (Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery(query)) {
      while (rows.next()) {
        values.add(rows.getString(1));
      }
    }
    return values;
  }

  void execute(String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  private String quote(String name) throws SQLException {
    return postgres.escapeIdentifier(name);
  }
}
