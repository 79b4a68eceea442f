#!/bin/sh
# Unpacks the distribution's source of each named package into FOLDER/NAME: sources.sh FOLDER NAME...
# apt gets lists of its own, so the machine's settings stay as they are and root is not needed.
set -eu

mkdir -p "$1/apt/lists/partial"
cd "$1"
shift

# shellcheck disable=SC2016 # apt fills these in
apt-get indextargets --format '$(ORIGIN) deb-src $(REPO_URI) $(RELEASE) main' 'Component: main' |
    sed -n 's/^\(Debian\|Ubuntu\) //p' | sort -u >apt/sources.list
if [ ! -s apt/sources.list ]; then
    echo "apt knows no Debian or Ubuntu archive. Run 'apt-get update', and try again." >&2
    exit 1
fi

own_apt() {
    apt-get -qq -o Dir::Etc::SourceList="$PWD/apt/sources.list" -o Dir::Etc::SourceParts=/dev/null \
        -o Dir::State::Lists="$PWD/apt/lists" -o Dir::Cache="$PWD/apt" -o APT::Sandbox::User="$(id -un)" \
        -o Dir::Etc::Trusted="$(ls /usr/share/keyrings/*-archive-keyring.gpg | grep -m1 'debian\|ubuntu')" "$@"
}

own_apt update
for name; do
    rm -rf "$name"
    own_apt source --download-only --only-source "$name"
    dpkg-source -q --no-check -x "$name"_*.dsc "$name"
    rm "$name"_*
done
rm -r apt
