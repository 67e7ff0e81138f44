/* bench_wan_idle SECONDS...: the first rank sends 1 MB to the last after each pause, in which no
 * rank sends anything. Prints "SECONDS MILLISECONDS" for the median repetition. */
#include "bench_wan.h"

enum { DOUBLES = MIB / sizeof(double), WARM_UPS = 8, REPETITIONS = 3 };

int main(int count, char **arguments) {
    begin(&count, &arguments);
    double lead = time_to_agree(), times[REPETITIONS];
    for (int i = 0; i < WARM_UPS; i++) time_together(stream_noise, DOUBLES, lead);
    for (int pause = 1; pause < count; pause++) {
        for (int i = 0; i < REPETITIONS; i++)
            times[i] = time_together(stream_noise, DOUBLES, lead + atof(arguments[pause]));
        double median = percentile(times, REPETITIONS, 50);
        if (rank == 0) printf("%s %.2f\n", arguments[pause], median * 1e3);
    }
    return MPI_Finalize();
}
