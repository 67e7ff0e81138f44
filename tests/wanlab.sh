# shellcheck shell=bash
# Hosts 10.77.0.1, 10.77.0.2, ... joined by an emulated wide-area network. A benchmark that runs as
# root sources this, and calls wan_down when it exits.

wan_namespaces=()
wan_line=

# wan_up FOLDER HOSTS DELAY_MS RATE_MBIT; the delay is one way, and the folder is for scratch.
wan_up() {
  local host name
  cc -O2 -o "$1/delayline" "$(dirname "${BASH_SOURCE[0]}")/src/test/c/delayline.c"
  for ((host = 1; host <= $2; host++)); do
    ip netns add "gridspan-$$-$host"
    wan_namespaces+=("gridspan-$$-$host")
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

# wan_on HOST COMMAND...
wan_on() { ip netns exec "${wan_namespaces[$1 - 1]}" "${@:2}"; }

# The bytes that a host has put on the network, headers included.
wan_sent() { wan_on "$1" cat /sys/class/net/wan/statistics/tx_bytes; }

wan_down() {
  local name
  [[ -z $wan_line ]] || kill "$wan_line"
  for name in "${wan_namespaces[@]}"; do
    ip netns del "$name"
  done
}
