# What a container costs besides its start-up time. tests/bench/run sources this.
# shellcheck shell=bash disable=SC2154 # It sets `runtimes` and `rounds`.

# variant NAME FILTER: the bundle /run/NAME, whose config is that of /run/short with a change.
variant() {
	mkdir -p "/run/$1"
	jq ".root.path = \"/run/short/rootfs\" | $2" /run/short/config.json >"/run/$1/config.json"
}

wake_ups() { awk '/ctxt_switches/ { sum += $2 } END { print sum }' "/proc/$1/status"; }

measure_watchers() {
	local pid before
	${runtimes[maisbx]} --trust trusted run --detach --bundle /run/idle watched </dev/null >/dev/null
	echo
	for pid in $(pgrep -f ' watched$'); do
		sleep 0.5
		before=$(wake_ups "$pid")
		sleep 3
		echo "$(<"/proc/$pid/comm"): $(awk '/^Private/ { sum += $2 } END { print sum }' "/proc/$pid/smaps_rollup") KiB private," \
			"$(($(wake_ups "$pid") - before)) wake-ups in 3 s"
	done
	${runtimes[maisbx]} delete --force watched
}

starts_five_times() {
	for _ in 1 2 3 4 5; do $1 run --bundle /run/small small </dev/null &>/dev/null || return; done
}

measure_least_memory() {
	local name kib
	echo
	for name in maisbx crun runc; do
		for kib in 128 256 384 512 768 1024 1536 2048 3072 4096 6144 8192 16384; do
			variant small ".linux.resources.memory.limit = $kib * 1024"
			if starts_five_times "${runtimes[$name]}"; then
				echo "$name starts a container in $kib KiB"
				break
			fi
			${runtimes[$name]} delete --force small &>/dev/null || true
		done
	done
}

measure_growth() {
	local times contenders=()
	for times in 10 1; do
		variant "times-$times" ".mounts += [range($times * 10) | {destination: \"/dev/m\(.)\", type: \"tmpfs\", source: \"tmpfs\"}]
			| .process.env += [range($times * 20) | \"V\(.)=value\"]
			| .annotations = ([range($times * 20) | {key: \"a\(.)\", value: \"value\"}] | from_entries)
			| .linux.seccomp.syscalls |= [range($times) as \$_ | .[]]"
		contenders+=("$times times=${runtimes[maisbx]} run --bundle /run/times-$times one")
	done
	tests/bench/bench "a larger config" "$rounds" "${contenders[@]}"
}
