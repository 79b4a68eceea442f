#!/bin/sh
# Prints the licence notices of the libraries inside a package, from Debian's copyright files:
# notices.sh FILE...
set -eu

heading() {
    printf '\n================ %s ================\n\n' "$1"
}

echo "These programs contain the libraries below. Each notice applies to its own library only."
echo "The source of each is Debian's or Ubuntu's source package of that name."
for file; do
    folder=$(dirname "$file")
    heading "$(basename "${folder%/debian}")"
    cat "$file"
done

# The notices point to these, which only a Debian machine has.
for licence in $(grep -oh '/usr/share/common-licenses/[A-Za-z0-9.-]*[A-Za-z0-9]' "$@" | sort -u); do
    heading "$licence"
    cat "$licence"
done
