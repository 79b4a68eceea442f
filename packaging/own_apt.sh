# Sourced. `own_apt_begin LINE_START` gives apt lists of its own, in ./apt, for the distribution's
# archives. So the machine's settings stay as they are, and root is not needed.

own_apt() {
    apt-get -qq -o Dir::Etc::SourceList="$PWD/apt/sources.list" -o Dir::Etc::SourceParts=/dev/null \
        -o Dir::State::Lists="$PWD/apt/lists" -o Dir::Cache="$PWD/apt" -o APT::Sandbox::User="$(id -un)" \
        -o Dir::Etc::Trusted="/usr/share/keyrings/$distribution-archive-keyring.gpg" "$@"
}

own_apt_begin() {
    mkdir -p apt/lists/partial
    # shellcheck disable=SC2016 # apt fills these in
    apt-get indextargets --format '$(ORIGIN) $(REPO_URI) $(RELEASE) main' 'Component: main' |
        grep '^\(Debian\|Ubuntu\) ' | sort -u >apt/archives
    if [ ! -s apt/archives ]; then
        echo "apt knows no Debian or Ubuntu archive. Run 'apt-get update', and try again." >&2
        exit 1
    fi
    distribution=$(sed 's/ .*//; q' apt/archives | tr DU du)
    sed "s/^[^ ]*/$1/" apt/archives >apt/sources.list
}
