#!/bin/sh
# Stands in for the tool that it is named after, and runs it on Windows's Node: see rules.mk.
# Node cannot use Wine's pipes, so the three streams go through files.
streams=$(mktemp -d)
trap 'rm -r "$streams"' EXIT
cat >"$streams/in"
wine "$WINDOWS_NODE" "Z:$PACKAGE/bin/$(basename "$0")" "$@" <"$streams/in" >"$streams/out" 2>"$streams/error"
status=$?
cat "$streams/out"
cat "$streams/error" >&2
exit $status
