#!/bin/bash
# with_files.sh COMMAND...: runs the command in an empty folder, then prints the files that it left.
folder=$(mktemp -d) || exit
trap 'rm -r "$folder"' EXIT
cd "$folder" || exit
"$@"
status=$?
find . -type f -print -exec cat {} \;
exit $status
