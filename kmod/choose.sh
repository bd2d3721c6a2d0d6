# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034,SC2154
# From what a user has asked for, to the modules and patches of a build. It needs source.sh.

# setting_of MODULE: y, m or nothing. Without a configuration, all are taken for modules.
setting_of() {
	local options=${option_of[$1]} option

	[[ -r $kdir/.config ]] || { echo m && return; }
	for option in ${options//,/ }; do
		grep -q "^CONFIG_$option=" "$kdir/.config" || return 0
	done
	sed -n "s/^CONFIG_${options%%,*}=//p" "$kdir/.config"
}

is_available() {
	[[ $(setting_of "$1") == m || (-n $packaged && ${words_of[$1]} == *unpackaged*) ]]
}

# A module that the kernel lacks can be built all the same, but none can replace a part of it.
add_module() {
	[[ $(setting_of "$1") != y ]] || die "cannot build $1, as it is built into this kernel; set CONFIG_${option_of[$1]%%,*}=m"
	is_among "$1" "${modules[*]}" || modules+=("$1")
}

# choose_modules NAMES: sets $modules. A list that begins with + adds to the default.
choose_modules() {
	local name found module

	modules=()
	for name in "${default_modules[@]}"; do
		[[ -n $1 && $1 != +* ]] || ! is_available "$name" || modules+=("$name")
	done
	for name in ${1//[+,]/ }; do
		found=("$name")
		[[ -v directory_of[${found[0]}] ]] || found=("${name//_/-}")
		[[ -v directory_of[${found[0]}] ]] || found=("${name//-/_}")
		[[ -v directory_of[${found[0]}] ]] || find_module "$name"
		for module in "${found[@]}"; do
			add_module "$module"
		done
	done
}

# want_fix NAME MAY-ADD-MODULE: adds it to $wanted, with those that it needs.
want_fix() {
	local module need

	[[ -v about[$1.module] ]] || die "there is no fix '$1'; 'rdmalife fixes' lists them"
	! is_open "$1" || die "$1 has no patch. ${about[$1.open]}"
	has_patch "$1" "${nearest[@]}" || die "$1 is for Linux ${about[$1.kernels]// /, }, and not for $series"
	module=${about[$1.module]}
	if ! is_among "$module" "${modules[*]}"; then
		[[ -n $2 ]] || die "$1 is a fix of $module, which is not among the modules; add it to MODULES="
		add_module "$module"
	fi
	wanted+=("$1")
	for need in ${about[$1.needs]-}; do
		want_fix "$need" "$2"
	done
}

# choose_fixes all|none|NAMES MAY-ADD-MODULES: sets $fixes, in the order of the series.
choose_fixes() {
	local wanted=() nearest name

	mapfile -t nearest < <(nearest_series "$series")
	fixes=()
	if [[ $1 != all && $1 != none ]]; then
		for name in ${1//,/ }; do
			want_fix "$name" "$2"
		done
	fi
	for name in "${all_fixes[@]}"; do
		has_patch "$name" "${nearest[@]}" || continue
		is_among "${about[$name.module]}" "${modules[*]}" || continue
		[[ $1 != all ]] && ! is_among "$name" "${wanted[*]}" || fixes+=("$name")
	done
}

# Sets $gated to the modules that get gates. Those apply only on top of the fixes.
choose_gates() {
	local module

	gated=()
	for module in "${modules[@]}"; do
		[[ ! -e $TOP/kmod/gates/$module.patch ]] || gated+=("$module")
	done
}
