# shellcheck shell=bash
# What the benchmarks share in reporting their figures.

# median FORMAT: of the numbers on standard input, one a line. Of none, it prints nothing.
median() {
  sort -g | awk -v format="$1" '{ v[NR] = $1 }
    END { if (NR) printf format "\n", (v[int((NR + 1) / 2)] + v[int(NR / 2) + 1]) / 2 }'
}

processors() {
  echo "$(env -u OMP_NUM_THREADS nproc) cores of $(sed -n 's/^model name\s*: //p;T;q' /proc/cpuinfo)"
}
