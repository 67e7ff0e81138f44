# shellcheck shell=bash
# What the benchmarks share in reporting their figures.

# median FORMAT: of the numbers on standard input, one a line. Of none, it prints nothing.
median() {
  sort -g | awk -v format="$1" '{ v[NR] = $1 }
    END { if (NR) printf format "\n", (v[int((NR + 1) / 2)] + v[int(NR / 2) + 1]) / 2 }'
}

processor() { sed -n 's/^model name\s*: //p;T;q' /proc/cpuinfo; }

processors() { echo "$(env -u OMP_NUM_THREADS nproc) cores of $(processor)"; }

# table_of_test_class CLASS REPETITIONS: runs a benchmark that stands among the tests, since they
# have what it takes to drive a portal and Chromium. It needs $root.
table_of_test_class() (
  table=$(mktemp)
  trap 'rm -f "$table"' EXIT
  mvn -B -q -f "${root:?}/pom.xml" -pl tests -am test "-Dtest=$1" \
    -Dsurefire.failIfNoSpecifiedTests=false "-Dgridspan.repetitions=$2" \
    "-Dgridspan.table=$table" </dev/null >&2
  cat "$table"
)
