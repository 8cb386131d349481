unset HISTFILE
history -c
