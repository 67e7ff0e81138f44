package io.gridspan.tests.support;

import java.nio.file.Path;

/** The places in the checkout that tests use. */
public final class Checkout {
  public static final Path ROOT =
      Path.of(System.getProperty("gridspan.checkout", "..")).toAbsolutePath().normalize();
  public static final Path SCRIPT = ROOT.resolve("gridspan");
  public static final Path SOURCES = ROOT.resolve("tests/src/test");
  public static final Path TARGET = ROOT.resolve("tests/target");

  private Checkout() {}
}
