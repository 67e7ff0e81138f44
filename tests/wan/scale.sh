# shellcheck shell=bash
# The part scale: what a job costs its first site, by the number of sites and of ranks.

# memory NAME PROCESS...: the mean RSS and PSS, in MiB.
memory() {
  printf '/proc/%s/smaps_rollup\n' "${@:2}" | xargs cat | awk -v name="$1" -v count=$(($# - 1)) '
    /^Rss:/ { rss += $2 } /^Pss:/ { pss += $2 }
    END { print name "-rss", rss / count / 1024; print name "-pss", pss / count / 1024 }'
}

# The processes of this name on the first host.
named() { ps -o pid=,comm= -p "$(wan_processes 1 | xargs)" | awk -v name="$1" '$2 == name { print $1 }'; }

# weigh SIDE SITES RANKS_PER_SITE: looks at a job that holds still after an all-to-all.
weigh() {
  local start=$EPOCHREALTIME running ranks gateway
  rm -f holding
  job "$@" "$work/scale" holding >printed &
  running=$!
  until [[ -e holding ]]; do
    kill -0 "$running"
    sleep 0.2
  done
  mapfile -t ranks < <(named scale)
  ((${#ranks[@]} == $3))
  memory rank "${ranks[@]}"
  echo "connections $(wan_on 1 ss -Htn state established dst 10.77.0.0/24 and not dst 10.77.0.1 | wc -l)"
  if [[ $1 == gridspan ]]; then
    gateway=$(named java)
    memory gateway "$gateway"
    echo "sockets $(find "/proc/$gateway/fd" -lname 'socket:*' | wc -l)"
  fi
  rm holding
  wait "$running"
  awk -v start="$start" -v size=$(($2 * $3)) '$1 == size { print "start", $2 - start }' printed | grep .
}

# weights SITESxRANKS_PER_SITE
weights() {
  local name
  for name in gateway-rss gateway-pss sockets connections start rank-rss rank-pss; do
    figure "$1" gridspan "$name"
  done | xargs
}

# slope TITLE LAYOUT LARGER_LAYOUT STEPS_BETWEEN
slope() {
  echo "$(weights "$2") $(weights "$3")" | awk -v title="$1" -v steps="$4" '{
    printf "| %s |", title
    for (i = 1; i <= NF / 2; i++) printf " %+.2f |", ($(i + NF / 2) - $i) / steps
    print " | |"
  }'
}

part_scale() {
  local layout side layouts=(2x2 4x2 8x2 8x4 2x8 2x32)
  compile scale
  lay near 8
  for _ in $(seq "$repetitions"); do
    for layout in "${layouts[@]}"; do
      for side in default gridspan; do
        sample "$layout" "$side" weigh "$side" "${layout%x*}" "${layout#*x}"
      done
    done
  done

  heading "Sites × ranks at each; memory in MiB" "Gateway's RSS" "Its PSS" "Its sockets" \
    "Connections to other sites" "Start, s" "A rank's RSS" "Its PSS" "Open MPI: a rank's PSS" \
    "Open MPI: connections"
  for layout in "${layouts[@]}"; do
    echo "${layout/x/ } $(weights "$layout") $(figure "$layout" default rank-pss)" \
      "$(figure "$layout" default connections)"
  done | awk '{ printf "| %d × %d | %.0f | %.0f | %d | %d | %.1f | %.1f | %.1f | %.1f | %d |\n",
    $1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11 }'
  slope "Each further site" 2x2 8x2 6
  slope "Each further rank at both of two sites" 2x2 2x32 30
  echo
}
