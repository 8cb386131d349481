// Checks a checkpoint with Go's own code for signed notes and Merkle trees, and none of maisbx's.
//
// usage: check-checkpoint VERIFIER_KEY CHECKPOINT_FILE < RECORDS
package main

import (
	"bufio"
	"fmt"
	"log"
	"os"

	"golang.org/x/mod/sumdb/note"
	"golang.org/x/mod/sumdb/tlog"
)

type hashes []tlog.Hash

func (stored hashes) ReadHashes(indexes []int64) (found []tlog.Hash, err error) {
	for _, index := range indexes {
		found = append(found, stored[index])
	}
	return found, nil
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func main() {
	verifier := must(note.NewVerifier(os.Args[1]))
	opened := must(note.Open(must(os.ReadFile(os.Args[2])), note.VerifierList(verifier)))

	var stored hashes
	var size int64
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); size++ {
		stored = append(stored, must(tlog.StoredHashes(size, lines.Bytes(), stored))...)
	}
	wanted := fmt.Sprintf("%s\n%d\n%s\n", verifier.Name(), size, must(tlog.TreeHash(size, stored)))
	if opened.Text != wanted {
		log.Fatalf("the checkpoint says %q, and the records give %q", opened.Text, wanted)
	}
	fmt.Println(size, "records match")
}
