package io.gridspan.tests.portal;

import com.tngtech.archunit.core.domain.JavaAnnotation;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaMethod;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads the portal's routes from its classes, so that a new one cannot go untested. */
final class Routes {
  private static final Pattern MAPPING = Pattern.compile("(\\w+)Mapping");

  private Routes() {}

  /** Each as in "GET /jobs/{}". */
  static Set<String> declared() {
    Set<String> routes = new TreeSet<>();
    for (JavaClass type : new ClassFileImporter().importPackages("io.gridspan.portal")) {
      String prefix =
          type.getAnnotations().stream()
              .filter(annotation -> verb(annotation).isPresent())
              .flatMap(Routes::paths)
              .findFirst()
              .orElse("");
      for (JavaMethod method : type.getMethods()) {
        for (JavaAnnotation<?> annotation : method.getAnnotations()) {
          verb(annotation)
              .ifPresent(
                  verb ->
                      paths(annotation).forEach(p -> routes.add(shape(verb + " " + prefix + p))));
        }
      }
    }
    return routes;
  }

  static String shape(String route) {
    return route.replaceAll("\\{[^/]*}", "{}").replaceAll("\\?.*", "");
  }

  private static Optional<String> verb(JavaAnnotation<?> annotation) {
    Matcher name = MAPPING.matcher(annotation.getRawType().getSimpleName());
    return name.matches() ? Optional.of(name.group(1).toUpperCase(Locale.ROOT)) : Optional.empty();
  }

  private static Stream<String> paths(JavaAnnotation<?> annotation) {
    List<String> paths =
        Stream.of("value", "path")
            .flatMap(key -> annotation.get(key).stream())
            .flatMap(value -> Stream.of((Object[]) value))
            .map(String::valueOf)
            .toList();
    return paths.isEmpty() ? Stream.of("") : paths.stream();
  }
}
