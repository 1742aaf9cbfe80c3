#!/usr/bin/env bash
# A plant with no Python: walk from cell 0 to cell 4. Action 0 goes left, and 1 goes right.
# Usage: bash corridor.sh [PORT [HOST]]. Needs mosquitto_pub, mosquitto_sub and jq.
set -u
broker=(-p "${1:-18830}" -h "${2:-127.0.0.1}" -q 1)
topic=dacnode/walker
session="$(date +%s)-$$" # new at each start

exec 3< <(
  trap 'kill $!; exit' TERM
  while :; do # it comes back by itself, but not if the broker is away at first
    mosquitto_sub "${broker[@]}" -t $topic/action -t $topic/error &
    wait $!
    sleep 1
  done
)
trap "kill $!" EXIT

# Sends an observation until its own reply comes, and leaves that reply's action in $action.
observe() {
  local place="\"session\":\"$session\",\"episode\":$episode,\"step\":$step" reply
  while :; do
    mosquitto_pub "${broker[@]}" -t $topic/observation -m "{\"version\":1,$place,$1}"
    while read -r -t 1 reply <&3; do
      action=$(jq -r --argjson own "{$place}" 'select({session, episode, step} == $own)
        | if .code then "refused" elif .done then "done" else .action end' <<<"$reply")
      case $action in
        "") ;; # an answer to something else
        refused) echo "$reply" >&2; exit 1 ;;
        done) exit 0 ;;
        *) return ;;
      esac
    done
  done
}

for ((episode = 0; ; episode++)); do
  cell=0 step=0
  observe "\"state\":$cell"
  while ((cell < 4)); do
    ((step += 1, cell += action ? 1 : cell ? -1 : 0))
    ((cell == 4)) && ends=true || ends=false
    observe "\"state\":$cell,\"action\":$action,\"reward\":-1,\"terminated\":$ends"
  done
  echo "episode $episode took $step steps"
done
