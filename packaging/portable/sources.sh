#!/bin/sh
# Unpacks the distribution's source of each named package into FOLDER/NAME: sources.sh FOLDER NAME...
set -eu
. packaging/own_apt.sh

mkdir -p "$1"
cd "$1"
shift

own_apt_begin deb-src
own_apt update
for name; do
    rm -rf "$name"
    own_apt source --download-only --only-source "$name"
    dpkg-source -q --no-check -x "$name"_*.dsc "$name"
    rm "$name"_*
done
rm -r apt
