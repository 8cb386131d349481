evaluate() {
    result=$(eval "$1")
    echo "$result"
}
evaluate "$1"
