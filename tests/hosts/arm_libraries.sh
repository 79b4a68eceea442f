#!/bin/sh
# Unpacks Debian's arm64 build of each named package into FOLDER: arm_libraries.sh FOLDER NAME...
set -eu
. packaging/own_apt.sh

mkdir -p "$1"
cd "$1"
shift

own_apt_begin deb
for_arm() {
    own_apt -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o Dir::State::Status=/dev/null "$@"
}
for_arm update
for_arm download "$@"
for package in ./*.deb; do
    dpkg-deb -x "$package" .
done
rm -r apt ./*.deb
