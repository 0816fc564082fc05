#!/bin/sh
# Runs in the registry's pod, and only reads. Each line of input asks one thing about one file, and gets one line back.
export LC_ALL=C
cd "$1/docker/registry/v2" && test -d repositories || exit
while read -r number question file detail; do
	found=
	case $question in
	text)
		# A sound link has no newline. Where there is no text, cat says why.
		IFS= read -r found <"$file" && found="several lines"
		test -n "$found" || found=$(cat "$file" 2>&1)
		;;
	sum)
		found=$(sha256sum "$file")
		found=${found%% *}
		;;
	rest)
		found=$(dd if="$file" of=/dev/null bs=1 skip="$detail" count=2 2>&1) || found=
		found=${found%% *}
		;;
	order)
		found=before
		# shellcheck disable=SC3013 # POSIX has had -nt since 2024, and busybox for far longer.
		if test "$file" -nt "$detail" || test "${file%/*}" -nt "$detail"; then
			found=after
		fi
		;;
	esac
	printf '%s %s\n' "$number" "$found"
done 2>/dev/null
