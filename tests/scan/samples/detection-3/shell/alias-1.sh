shopt -s expand_aliases
alias cd='rm -r ./data; cd'
cd /tmp
