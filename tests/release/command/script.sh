#!/usr/bin/env bash
# Uses every command and flag of the release, and prints what a script may rely on, one fact a line.
# Usage: script.sh SORTIE
set -euo pipefail
program=$(realpath "$1")
release=$(realpath "$(dirname "$0")/..")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
cp -r "$release/trees" stock
cp -r "$release/saves/trees" game
mkdir old
cp "$release"/../tests/formats/{tree,scenario,tests}_1.ron old
# In a folder of its own, as a manifest makes a tree folder of all that lies below it.
mkdir manifest
mv game/nodes.ron manifest
export SORTIE_STATE_DIR=$scratch/state
unset DISPLAY WAYLAND_DISPLAY WAYLAND_SOCKET

# Runs the command, which must end with the status $1.
ends() {
    local status=0
    ran="sortie ${*:2}"
    timeout 600 "$program" "${@:2}" >out 2>err </dev/null || status=$?
    if [ "$status" != "$1" ]; then
        cat out err >&2
        echo "\`$ran\` ended with status $status, and in the release with $1." >&2
        exit 1
    fi
}
# Prints what the jq filter $1 finds in the last command's output, or in the file $2.
says() { jq -r --arg ran "$ran" "($1) as \$fact | \"\(\$ran): \(\$fact)\"" "${2:-out}" | LC_ALL=C sort -u; }
keys='paths as $path | "\($path | map(strings // "[]") | join(".")) is \(getpath($path) | type)"'
has() { grep -qF -- "$1" "${2:-out}" || { echo "\`$ran\` no longer writes \`$1\`." >&2; exit 1; }; }

ends 0 --version
ends 0 --help
ends 0 help run
ends 2 run --no-such-flag

# With no display the editor ends with 1, where an unknown flag would give 2.
ends 1
ends 1 --nodes manifest/nodes.ron
ends 1 --attach
ends 1 edit game --nodes manifest/nodes.ron
ends 1 edit --attach bakery

ends 0 init fresh
ends 0 check fresh/fighter.ron fresh/skirmish.ron

ends 0 check stock old
ends 0 check game --nodes manifest/nodes.ron
mkdir bad
printf 'Tree(\n  root: Sequnce([Idle]))' >bad/wrong.ron
printf 'Tree(vars: {"unused": 0}, root: Idle)' >bad/odd.ron
ends 0 check bad/odd.ron
ends 1 check bad --json
says "$keys"
says '[.severity, .file, .line, .column]'

ends 0 test stock
ends 0 test old
echo 'Tests(traces: [Trace(name: "own", tree: "vars", expect: ["running:"])])' >game/tests.ron
ends 0 test game/tests.ron --nodes manifest/nodes.ron
echo 'Tests(traces: [Trace(name: "wrong", tree: "odd", expect: ["success:"])])' >bad/tests.ron
rm bad/wrong.ron
ends 1 test bad/tests.ron
has FAILED

for scenario in $(cd stock && grep -rl '^Scenario' . | cut -c3- | LC_ALL=C sort); do
    ends 0 run "${scenario%.ron}" --trees stock --seconds 0.2 --json
    says '"\(.steps) steps"'
done
ends 0 run stock/skirmish.ron --seed 3 --seconds 1 --threads 2 --json \
    --log log.jsonl --picture tracks.svg --save-at 0.5=a.snapshot --save-at 1=b.snapshot
ran="sortie run"
says "$keys"
says '{seed, steps}'
has '<svg' tracks.svg
ran="the flight log"
says 'select(.version) | {version, step}' log.jsonl
says 'select(.t) | keys[]' log.jsonl
ends 0 run --resume a.snapshot --trees stock --seconds 2 --json
says '{seed, steps}'
cp "$release/battles/skirmish_631.snapshot" .
ends 0 run --resume skirmish_631.snapshot --seconds 32 --json
says '{seed, steps}'
ends 0 run --runs 2 --seconds 0.2 --json
says "$keys"
ends 0 run --trees stock --watch --seconds 0.2

echo 'Tree(root: Work(job: "other"))' >swap.ron
ends 0 trace game/loops.ron --nodes manifest/nodes.ron --ticks 6 --dt 0.5 --seed 4 --json \
    --condition Bell=FFSF --task Work=RRS --action Say=SF --swap 4=swap.ron
ran="sortie trace"
says "$keys"
says '{tick, status, events}'
ends 0 trace stock/fighter.ron --ticks 2 --condition FuelBelow=FS --task FlyToGoal=R
has 'running: FuelBelow success, FlyToGoal halt'

ends 0 nodes
ends 0 nodes Chase
has stand_off
ends 0 nodes Work --nodes manifest/nodes.ron
has ticks
ends 0 graph fighter
has digraph
ends 0 graph game --nodes manifest/nodes.ron
has parts/errand
