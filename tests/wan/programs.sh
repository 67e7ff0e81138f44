# shellcheck shell=bash
# The part programs: Debian's LAMMPS and HPC Challenge on the near link. LAMMPS has two ranks at
# each site. HPC Challenge has one, since its rings, whose size is fixed, take too long with more.

melt_steps=100 hpl_order=200

# holds FILE PATTERN...
holds() {
  local pattern
  for pattern in "${@:2}"; do
    grep -Eq -- "$pattern" "$1" && continue
    cat "$1" >&2
    echo "wrong result: '$pattern' is not in the output above" >&2
    return 1
  done
}

# Prints the seconds of `job ARGUMENT...`, and leaves its output in the file "printed".
timed_job() {
  local start=$EPOCHREALTIME
  job "$@" >printed
  awk "BEGIN { print \"whole\", $EPOCHREALTIME - $start }"
}

# The last step's temperature and energy, which are the same to these digits on any number of ranks.
melt_result() { awk -v step="$melt_steps" '$1 == step && NF == 6 { printf "%.5f %.5f\n", $2, $3 }'; }

run_lammps() {
  timed_job "$1" 2 2 lmp -in in.melt -log none
  melt_result <printed >result
  holds result "^$(<expected)$"
  holds printed "on 4 procs"
  awk '/^Loop time of/ { print "loop", $4 }' printed
}

run_hpcc() {
  rm -f hpccoutf.txt
  timed_job "$1" 2 1 hpcc
  echo "failures=$(grep -c FAILED hpccoutf.txt)" >result
  holds result ^failures=0$
  holds hpccoutf.txt ^Success=1 ^CommWorldProcs=2 "^HPL_N=$hpl_order"
  sed -n 's/^HPL_time=/hpl /p' hpccoutf.txt
}

# hpcc_apart SIDE PROCESSOR: in a folder and on a network of its own. It needs a subshell.
hpcc_apart() {
  mkdir -p "$1"
  cd "$1" || return
  cp ../hpccinf.txt .
  wan_name+=-$1 wan_namespaces=() wan_line=
  trap wan_down EXIT
  wan_up "$PWD" 2 "${delay_ms[near]}" "${rate_mbit[near]}"
  taskset -pc "$2" "$BASHPID" >/dev/null
  run_hpcc "$1" >figures
}

# Whatever its input, HPC Challenge waits for this link for nearly four minutes. So the sides run at
# the same time, with Open MPI's spinning ranks kept off gridspan's processor.
sample_hpcc() {
  local allowed side
  local -A runs
  allowed=$(awk '/^Cpus_allowed_list/ { print $2 }' /proc/self/status)
  echo "running hpcc under gridspan and Open MPI at once" >&2
  for side in default eager; do
    hpcc_apart "$side" "${allowed%%[-,]*}" &
    runs[$side]=$!
  done
  hpcc_apart gridspan "${allowed##*[-,]}" &
  runs[gridspan]=$!
  for side in "${!runs[@]}"; do
    wait "${runs[$side]}"
    sample hpcc "$side" cat "$side/figures"
  done
}

part_programs() {
  local program side name title
  sed -E "s/^run\s.*/run $melt_steps/" /usr/share/lammps/examples/melt/in.melt >in.melt
  sed -E "s/^[0-9]+( +Ns)$/$hpl_order\1/; s/^[0-9]+( +Ps)$/1\1/" \
    /usr/share/doc/hpcc/examples/_hpccinf.txt >hpccinf.txt
  mpirun.openmpi -n 1 lmp -in in.melt -log none </dev/null | melt_result >expected
  holds expected '[0-9]'
  lay near 2
  for _ in $(seq "$repetitions"); do
    for side in "${tunings[@]}" gridspan; do sample lammps "$side" run_lammps "$side"; done
    sample_hpcc
  done

  heading "$(describe near); in s" gridspan "Open MPI" "Open MPI, tuned" "Time over default" "Over tuned"
  while read -r program name title; do
    figures "$program" "$name" gridspan default tuned | awk -v title="$title" \
      '{ printf "| %s | %.2f | %.2f | %.2f | %.2f | %.2f |\n", title, $1, $2, $3, $1 / $2, $1 / $3 }'
  done <<END
lammps loop LAMMPS melt, $melt_steps steps by its own clock
lammps whole LAMMPS, start to exit
hpcc hpl HPL of order $hpl_order, by its own clock
hpcc whole All of HPC Challenge, start to exit
END
  echo
}
