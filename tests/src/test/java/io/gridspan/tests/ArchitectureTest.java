package io.gridspan.tests;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import io.gridspan.tests.support.Checkout;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Which module may use which, and what stands at the top of the repository. */
final class ArchitectureTest {
  private static final String[] FILE_FORMATS = {
    "io.gridspan.core.trace..", "io.gridspan.core.archive"
  };
  private static final JavaClasses PRODUCT =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("io.gridspan");

  @Test
  void fileFormatsUseOnlyCodecs() {
    classes()
        .that()
        .resideInAnyPackage(FILE_FORMATS)
        .should()
        .onlyDependOnClassesThat()
        .resideInAnyPackage(
            "io.gridspan.core..",
            "java..",
            "org.jspecify..",
            "tools.jackson.core..",
            "com.github.luben.zstd..",
            "org.apache.commons.compress..",
            "org.apache.commons.io..")
        .check(PRODUCT);
  }

  @Test
  void restOfCoreIsPlainJava() {
    classes()
        .that()
        .resideInAPackage("io.gridspan.core..")
        .and()
        .resideOutsideOfPackages(FILE_FORMATS)
        .should()
        .onlyDependOnClassesThat()
        .resideInAnyPackage("io.gridspan.core..", "java..", "javax..", "org.jspecify..")
        .check(PRODUCT);
  }

  @Test
  void gatewayKnowsNeitherAgentsNorPortal() {
    forbid("gateway", "io.gridspan.agents..", "io.gridspan.portal..", "picocli..");
  }

  @Test
  void agentsDoNotKnowThePortal() {
    forbid("agents", "io.gridspan.portal..");
  }

  /** It starts the sites' kit as a process, and links none of it. */
  @Test
  void portalKnowsOnlyCore() {
    forbid("portal", "io.gridspan.agents..", "io.gridspan.gateway..");
  }

  /** So that tests can cut and delay at will, and a trace can be recovered without a network. */
  @ParameterizedTest
  @ValueSource(strings = {"gateway.packet", "gateway.path", "gateway.compress", "gateway.archive"})
  void logicKnowsNoSocket(String part) {
    forbid(part, "io.netty.channel..", "java.net..", "io.gridspan.gateway.net..");
  }

  /** The rules about a row's lock can be kept only by the package that has the row. */
  @Test
  void rowsStayInTheirPackage() {
    classes()
        .that()
        .areAnnotatedWith("jakarta.persistence.Entity")
        .should()
        .bePackagePrivate()
        .check(PRODUCT);
  }

  @Test
  void pagesAndRoutesLeaveTheDatabaseToServices() {
    noClasses()
        .that()
        .areMetaAnnotatedWith("org.springframework.stereotype.Controller")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            "jakarta.persistence..",
            "org.springframework.jdbc..",
            "org.springframework.transaction..")
        .check(PRODUCT);
  }

  @ParameterizedTest
  @ValueSource(strings = {"gateway", "agents"})
  void springStaysOut(String module) {
    forbid(module, "org.springframework..");
  }

  @Test
  void packagesFormNoCycle() {
    slices().matching("io.gridspan.(**)").should().beFreeOfCycles().check(PRODUCT);
  }

  /** The rules above go by package, so they hold only if a module keeps to its own. */
  @ParameterizedTest
  @ValueSource(strings = {"core", "gateway", "agents", "portal"})
  void moduleKeepsToItsPackageAndDescribesEachPart(String module) throws IOException {
    Path sources = Checkout.ROOT.resolve(module + "/src/main/java");
    try (Stream<Path> files = Files.walk(sources)) {
      assertThat(files.filter(Files::isRegularFile))
          .isNotEmpty()
          .allSatisfy(
              file -> {
                assertThat(file).startsWith(sources.resolve("io/gridspan/" + module));
                assertThat(file.resolveSibling("package-info.java")).exists();
              });
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"core", "gateway", "agents", "portal", "tests"})
  void testsKeepToTheirModulesPackage(String module) throws IOException {
    Path sources = Checkout.ROOT.resolve(module + "/src/test/java");
    try (Stream<Path> files = Files.walk(sources)) {
      assertThat(files.filter(Files::isRegularFile))
          .isNotEmpty()
          .allSatisfy(
              file -> assertThat(file).startsWith(sources.resolve("io/gridspan/" + module)));
    }
  }

  @Test
  void topLevelHoldsOnlyWhatBelongsThere() throws IOException {
    List<String> allowed =
        List.of(
            "core",
            "gateway",
            "agents",
            "portal",
            "tests",
            "docker",
            "docs",
            "pom.xml",
            "README.md",
            "LICENSE",
            "gridspan",
            "target");
    try (Stream<Path> entries = Files.list(Checkout.ROOT)) {
      assertThat(entries.map(entry -> entry.getFileName().toString()))
          .filteredOn(name -> !name.startsWith("."))
          .isSubsetOf(allowed);
    }
  }

  private static void forbid(String module, String... packages) {
    noClasses()
        .that()
        .resideInAPackage("io.gridspan." + module + "..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(packages)
        .check(PRODUCT);
  }
}
