package io.gridspan.gateway.library;

import static org.assertj.core.api.Assertions.assertThat;

import io.gridspan.gateway.library.Prototype.Parameter;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class MpiHeaderTest {
  private static final List<String> TYPES = List.of("int", "void", "MPI_Comm", "MPI_Request");
  private static final List<String> SPACES = List.of(" ", "\n", "\t ", "\r\n      ");

  @Property(seed = "1", tries = 200)
  void readsDeclarationsHoweverTheyAreLaidOut(@ForAll long seed) {
    Random random = new Random(seed);
    List<String> types = new ArrayList<>();
    List<String> declarations = new ArrayList<>();
    for (int i = random.nextInt(12); i >= 0; i--) {
      String type = pick(random, TYPES);
      types.add(type);
      declarations.add(
          pick(random, List.of("", "const "))
              + type
              + pick(random, SPACES)
              + pick(random, List.of("", "*", "**"))
              + "name"
              + declarations.size()
              + pick(random, List.of("", "[]", "[][3]")));
    }
    String text =
        pick(random, List.of("", "__attribute__((visibility(\"default\"))) "))
            + "int MPI_Thing"
            + pick(random, List.of("(", " ( "))
            + String.join("," + pick(random, SPACES), declarations)
            + pick(random, List.of(");", ") __attribute__((deprecated(\"use MPI_Other\"))) ;"));

    List<Prototype> functions = List.copyOf(new MpiHeader(text).functions());

    assertThat(functions).extracting(Prototype::name).containsExactly("MPI_Thing");
    List<Parameter> parameters = functions.get(0).parameters();
    assertThat(parameters).extracting(Parameter::type).isEqualTo(types);
    for (int i = 0; i < parameters.size(); i++) {
      assertThat(parameters.get(i).name()).isEqualTo("name" + i);
    }
  }

  @Test
  void namesParametersThatHaveNoName() {
    MpiHeader header = new MpiHeader("int MPI_Old(MPI_Comm, const int [], long long, void *);");
    assertThat(header.functions().iterator().next().parameters())
        .extracting(Parameter::declaration)
        .containsExactly(
            "MPI_Comm argument0",
            "const int argument1[]",
            "long long argument2",
            "void * argument3");
  }

  @Test
  void skipsTypesOfCallbacks() {
    MpiHeader header =
        new MpiHeader("typedef int MPI_Copy_function(MPI_Comm c); int MPI_Finalize(void);");
    assertThat(header.functions()).extracting(Prototype::name).containsExactly("MPI_Finalize");
  }

  private static String pick(Random random, List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
