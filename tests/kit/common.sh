# shellcheck shell=bash
# What the kit's tests share. Each is given a build folder, and works in a folder of its own outside the checkout.
set -euo pipefail
shopt -s inherit_errexit
checkout=$(realpath "$(dirname "$0")/../..") build=$(realpath "$1")
work=$(realpath "$(mktemp -d)")
server=

clean_up() {
    [[ -z $server ]] || kill "$server" 2>/dev/null || true
    rm -rf "$work"
}
trap clean_up EXIT
cd "$work"
export XDG_DATA_HOME=$work/data
unset DISPLAY WAYLAND_DISPLAY SDL_VIDEODRIVER DESTDIR MAKEFLAGS

fail() {
    echo "FAILED: $*" >&2
    exit 1
}

# exits STATUS COMMAND... leaves what the command printed in $output.
exits() {
    local wanted=$1 status=0
    shift
    output=$("$@" 2>&1 </dev/null) || status=$?
    ((status == wanted)) || fail "$* ended with $status, not $wanted:"$'\n'"$output"
}
run() { exits 0 "$@"; }
says() { [[ $output == *"$1"* ]] || fail "no \"$1\" in:"$'\n'"$output"; }
lacks() { [[ ${output,,} != *"${1,,}"* ]] || fail "\"$1\" in:"$'\n'"$output"; }
