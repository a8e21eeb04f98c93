#!/usr/bin/env bash
# Installs the Debian or Ubuntu packages that it is given, unless they are all there.
set -euo pipefail
if dpkg --status "$@" > /dev/null 2>&1; then exit; fi
((EUID == 0)) || exec sudo "$0" "$@"
apt-get update -qq
DEBIAN_FRONTEND=noninteractive apt-get install -qq --yes --no-install-recommends "$@" > /dev/null
