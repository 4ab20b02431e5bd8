#!/bin/sh
# debian_source.sh CACHE PACKAGE
# Unpacks a Debian source package, with Debian's patches, as CACHE/PACKAGE. It needs no root, and
# leaves the machine's apt alone: CACHE/.apt has a list of sources and indexes of its own.
set -eu

mkdir -p "$1/.apt/lists/partial"
cache=$(realpath "$1") package=$2
apt=$cache/.apt
codename=$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)

private_apt() {
    apt-get -qq -o Dir::Etc::SourceList="$apt/sources.list" -o Dir::Etc::SourceParts=/dev/null \
        -o Dir::State::Lists="$apt/lists" -o Dir::Cache="$apt" -o Acquire::Retries=3 \
        -o APT::Sandbox::User="$(id -un)" "$@"
}

# The machine's own mirrors of its distribution, without any third party's repositories.
# shellcheck disable=SC2016
list_sources() {
    apt-get indextargets --no-release-info --format 'deb-src $(REPO_URI) $(RELEASE) $(COMPONENT)' \
        'Identifier: Packages' | grep -E " ($codename|stable|oldstable)(-updates|-security)? " | sort -u
}

update_indexes() {
    list_sources >"$apt/sources.list"
    private_apt update
}

# A mirror may lack the source of the latest security update, and still have the release's own.
download() {
    private_apt source --download-only --only-source "$package" 2>/dev/null ||
        { rm -f ./* && private_apt source --download-only --only-source "$package/$codename"; }
}

# `make -j` fetches several at once, and they share the indexes.
exec 9>"$apt/lock"
flock 9
[ ! -d "$cache/$package" ] || exit 0

rm -rf "$apt/download"
mkdir "$apt/download"
cd "$apt/download"
# Old indexes name versions that the mirror has dropped.
download 2>/dev/null || { update_indexes && download; }
dpkg-source --no-check --extract ./*.dsc unpacked >/dev/null
mv unpacked "$cache/$package"
