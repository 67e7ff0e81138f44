# shellcheck shell=bash
# Hosts 10.77.0.1, 10.77.0.2, ... joined by an emulated wide-area network. A benchmark that runs as
# root sources this, and calls wan_down when it exits.

wan_name=gridspan-$$
wan_namespaces=()
wan_line=

# wan_up FOLDER HOSTS DELAY_MS RATE_MBIT; the delay is one way, and the folder is for scratch.
wan_up() {
  local host name
  cc -O2 -o "$1/delayline" "$(dirname "${BASH_SOURCE[0]}")/src/test/c/delayline.c"
  for ((host = 1; host <= $2; host++)); do
    ip netns add "$wan_name-$host"
    wan_namespaces+=("$wan_name-$host")
  done
  "$1/delayline" "$3" "$4" "${wan_namespaces[@]}" &
  wan_line=$!
  for ((host = 1; host <= $2; host++)); do
    name=${wan_namespaces[host - 1]}
    until ip -n "$name" link show wan &>/dev/null; do
      kill -0 "$wan_line"
      sleep 0.05
    done
    ip -n "$name" addr add "10.77.0.$host/24" dev wan
    ip -n "$name" link set wan up txqueuelen 10000
    ip -n "$name" link set lo up
  done
}

# wan_on HOST COMMAND...; a host name of its own makes an MPI treat the host as another machine.
wan_on() {
  # shellcheck disable=SC2016
  ip netns exec "$wan_name-$1" unshare --uts sh -c 'hostname "$0" && exec "$@"' "host$1" "${@:2}"
}

# The ids of the processes on a host.
wan_processes() { ip netns pids "$wan_name-$1"; }

# The bytes that a host has put on the network, headers included.
wan_sent() { wan_on "$1" cat /sys/class/net/wan/statistics/tx_bytes; }

# Also ends what still runs on the hosts. wan_up may follow.
wan_down() {
  local name
  [[ -z $wan_line ]] || { kill "$wan_line" && wait "$wan_line"; } || true
  for name in "${wan_namespaces[@]}"; do
    ip netns pids "$name" | xargs -r kill -KILL 2>/dev/null || true
    ip netns del "$name"
  done
  wan_namespaces=()
  wan_line=
}
