package io.gridspan.agents.build;

import io.gridspan.agents.host.Finished;
import io.gridspan.agents.host.SiteEnvironment;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The programs that make WebAssembly from C, and the folder of wasi-libc's headers. */
public record WasmTools(Path clang, Path linker, Path optimizer, Path headers) {
  private static final int OLDEST_CLANG = 14;
  private static final int NEWEST_CLANG = 30;
  private static final Duration TIME_LIMIT = Duration.ofMinutes(1);
  private static final Pattern WORD = Pattern.compile("\"([^\"]*)\"");
  private static final Pattern VERSION = Pattern.compile("clang version (\\d+)");

  /** Takes the first clang that has all that it needs. */
  public static WasmTools find(SiteEnvironment site)
      throws PortableFailure, IOException, InterruptedException {
    Optional<Path> optimizer = site.path().find("wasm-opt");
    List<String> fewestMissing = List.of("clang", "lld", "wasi-libc", "libclang-rt-dev-wasm32");
    for (Path clang : clangs(site)) {
      Plan plan = Plan.of(clang, site);
      List<String> missing = plan.missingPackages(site);
      if (missing.isEmpty() && optimizer.isPresent()) {
        return new WasmTools(
            clang, plan.linker(site).orElseThrow(), optimizer.get(), plan.headers().orElseThrow());
      }
      fewestMissing = missing.size() < fewestMissing.size() ? missing : fewestMissing;
    }
    throw new PortableFailure(
        "this machine cannot compile for portable ranks; install what Debian calls: "
            + String.join(" ", fewestMissing)
            + (optimizer.isPresent() ? "" : fewestMissing.isEmpty() ? "binaryen" : " binaryen"));
  }

  private static List<Path> clangs(SiteEnvironment site) {
    Stream<String> numbered =
        IntStream.iterate(NEWEST_CLANG, n -> n >= OLDEST_CLANG, n -> n - 1)
            .mapToObj(n -> "clang-" + n);
    return Stream.concat(Stream.of("clang"), numbered)
        .flatMap(name -> site.path().find(name).stream())
        .toList();
  }

  /** The words of the commands that a clang would run, which name its headers and libraries. */
  private record Plan(String version, List<String> words, List<String> link) {
    static Plan of(Path clang, SiteEnvironment site) throws IOException, InterruptedException {
      List<String> ask =
          List.of(clang.toString(), "--target=wasm32-wasi", "-###", "-xc", "/dev/null");
      String said = Finished.run(ask, site.variables(), TIME_LIMIT).err();
      Matcher version = VERSION.matcher(said);
      return new Plan(
          version.find() ? version.group(1) + "-" : "",
          wordsOf(said),
          wordsOf(said.substring(said.strip().lastIndexOf('\n') + 1)));
    }

    private static List<String> wordsOf(String commands) {
      return WORD.matcher(commands).results().map(word -> word.group(1)).toList();
    }

    Optional<Path> headers() {
      return words.stream()
          .map(Path::of)
          .filter(word -> word.isAbsolute() && Files.exists(word.resolve("wasi/api.h")))
          .findFirst();
    }

    Optional<Path> linker(SiteEnvironment site) {
      return link.stream().findFirst().flatMap(site.path()::find);
    }

    List<String> missingPackages(SiteEnvironment site) {
      List<String> missing = new ArrayList<>();
      if (linker(site).isEmpty()) {
        missing.add("lld");
      }
      if (headers().isEmpty()
          || words.stream()
              .noneMatch(
                  word ->
                      word.startsWith("-L")
                          && Files.exists(Path.of(word.substring(2), "libc.a")))) {
        missing.add("wasi-libc");
      }
      if (words.stream()
          .noneMatch(word -> word.contains("builtins") && Files.exists(Path.of(word)))) {
        missing.add("libclang-rt-" + version + "dev-wasm32");
      }
      return missing;
    }
  }
}
