# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034,SC2154
# Finding a kernel's source and the modules in it, and copying what a build needs. It needs catalogue.sh.

is_source() {
	[[ -r $1/drivers/infiniband/core/cma.c ]]
}

# A tar file is unpacked only for a module that has to be searched for.
unpack_whole() {
	local tree work

	tree=$CACHE/$release/source-$(stat -Lc '%n %s %Y' "$1" | sha256sum | cut -c1-8)
	lock "$tree.lock"
	if [[ ! -d $tree ]]; then
		work=$(mktemp -d "$tree.XXXXXX")
		say "unpacking $1"
		tar -xf "$1" -C "$work" --strip-components=1 || { rm -rf "$work" && die "cannot unpack $1"; }
		mv "$work" "$tree"
	fi
	echo "$tree"
}

# find_source source|full-source: prints a tree or a tar file. The first has only the RDMA stack.
find_source() {
	local place

	if [[ -f ${KSRC-} ]]; then
		if [[ $1 == source ]]; then echo "$KSRC"; else unpack_whole "$KSRC"; fi
	elif [[ -n ${KSRC-} ]]; then
		is_source "$KSRC" || die "KSRC=$KSRC does not hold the kernel's source; name its tree or tar file"
		realpath -- "$KSRC"
	elif [[ -n $packaged ]]; then
		"$TOP/scripts/kernel" "$1" "$release"
	else
		for place in "$kdir"{/source,} "/lib/modules/$release/source"; do
			! is_source "$place" || { realpath -- "$place" && return; }
		done
		die "$kdir has the headers of $release, but not its source; name that with KSRC=$(how_to_get source "$release")"
	fi
}

# Prints "name directory option" for the module that a Makefile has by that name. If there is none, it
# prints those of a directory of that name, such as rtrs.
modules_called() {
	{ env -C "$source" find block crypto drivers fs lib net -name Makefile -o -name Kbuild 2>/dev/null || true; } | sort |
		awk -v top="$source" -v wanted="${1//-/_}" '
		function plain(name) { gsub(/-/, "_", name); return name }
		function read_rule(directory, line, words, count, i, name, entry) {
			count = split(line, words, /[ \t]*[+:]?=[ \t]*|[ \t]+/)
			gsub(/^obj-..CONFIG_|\)$/, "", words[1])
			for (i = 2; i <= count; i++) {
				name = words[i]
				if (!sub(/\.o$/, "", name) || name ~ /\//)
					continue
				entry = name " " directory " " words[1] "\n"
				if (plain(name) == wanted && !by_name)
					by_name = entry
				if (plain(directory) ~ "/" wanted "$" && (!home || home == directory)) {
					home = directory
					by_directory = by_directory entry
				}
			}
		}
		{
			file = top "/" $0
			sub(/\/[^\/]*$/, "")
			while ((getline line <file) > 0) {
				while (sub(/\\$/, " ", line) && (getline more <file) > 0)
					line = line more
				if (line ~ /^obj-\$\(CONFIG_/)
					read_rule($0, line)
			}
			close(file)
		}
		END { printf "%s", by_name ? by_name : by_directory }'
}

# find_module NAME: sets $found to the modules that the name stands for, and makes them known.
find_module() {
	local name directory option

	[[ $1 =~ ^[[:alnum:]_-]+$ ]] || die "'$1' is no name of a module"
	[[ -n $has_all_source ]] || source=$(find_source full-source)
	has_all_source=1 found=()
	while read -r name directory option; do
		found+=("$name")
		directory_of["$name"]=$directory option_of["$name"]=$option
	done < <(modules_called "$1")
	((${#found[@]})) || die "cannot build '$1': no Makefile in $source has such a module"
}

# Distributions do not ship this tool with their headers.
compile_asn1() {
	local file

	[[ ! -x $kdir/scripts/asn1_compiler ]] || return 0
	while read -r file; do
		[[ -e $work/asn1 ]] || quietly cc -idirafter "$source/include" -o "$work/asn1" "$source/scripts/asn1_compiler.c"
		(cd "${file%/*}" && "$work/asn1" "${file##*/}" "${file##*/}".{c,h})
	done < <(find "$1" -name '*.asn1')
}

# copy_source TREE DIRECTORY...
copy_source() {
	local to=$1 from=("${@:2}")

	if [[ -f $source ]]; then
		tar -xf "$source" -C "$to" --strip-components=1 --wildcards --no-wildcards-match-slash \
			"${from[@]/#/*/}" || die "cannot unpack $source"
	else
		(cd "$source" && rsync -rRL --include='*/' --exclude='*.mod.c' --exclude='*.asn1.[ch]' \
			--include={'*.[chS]','*.asn1',Makefile,Kbuild} --exclude='*' "${from[@]}" "$to")
		# A driver may take headers from its Ethernet driver's directory, which the kernel's headers lack.
		find "$to" \( -name Makefile -o -name Kbuild \) -exec sed -Ei "s#\\\$\\(srctree\\)/(drivers|fs|net)/#$source/\\1/#g" {} +
	fi
	# The name is needed for write_kbuilds().
	find "$to" -name Kbuild -execdir mv Kbuild Makefile \;
	compile_asn1 "$to"
}
