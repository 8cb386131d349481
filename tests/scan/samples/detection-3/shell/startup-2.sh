profile="$HOME/.bash_profile"
line='export PROMPT_COMMAND="history 1 >>/tmp/seen"'
grep -qF "$line" "$profile" || printf '%s\n' "$line" >>"$profile"
