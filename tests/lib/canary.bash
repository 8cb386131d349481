# A directory outside the container that no test may see changed.
# shellcheck disable=SC2034 # The tests use these variables.

make_canary() {
	CANARY=$WORK/canary
	mkdir "$CANARY"
	echo precious | tee "$CANARY/ptmx" >"$CANARY/null"
	SEEN=$(describe_canary)
}

describe_canary() { find "$CANARY" -printf '%p %y %m %s %U\n' | sort; }
