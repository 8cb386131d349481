// Checks a checkpoint with Go's own code for signed notes and Merkle trees, and none of maisbx's.
// Given the log's directory, it also checks each copy of code that a record names.
//
// usage: check-checkpoint VERIFIER_KEY CHECKPOINT_FILE [DIRECTORY] < RECORDS
package main

import (
	"bufio"
	"compress/gzip"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"os"
	"path/filepath"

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

func checkCode(directory string, line []byte) {
	var record struct{ Code []struct{ Kept string } }
	must(0, json.Unmarshal(line, &record))
	for _, file := range record.Code {
		if file.Kept == "" {
			continue
		}
		packed := must(os.Open(filepath.Join(directory, "code", file.Kept+".gz")))
		text := must(io.ReadAll(must(gzip.NewReader(packed))))
		packed.Close()
		if fmt.Sprintf("%x", sha256.Sum256(text)) != file.Kept {
			log.Fatalf("the code %s was changed", file.Kept)
		}
	}
}

func main() {
	verifier := must(note.NewVerifier(os.Args[1]))
	opened := must(note.Open(must(os.ReadFile(os.Args[2])), note.VerifierList(verifier)))

	var stored hashes
	var size int64
	lines := bufio.NewScanner(os.Stdin)
	lines.Buffer(nil, 4<<20+1)
	for ; lines.Scan(); size++ {
		if len(os.Args) > 3 {
			checkCode(os.Args[3], lines.Bytes())
		}
		stored = append(stored, must(tlog.StoredHashes(size, lines.Bytes(), stored))...)
	}
	wanted := fmt.Sprintf("%s\n%d\n%s\n", verifier.Name(), size, must(tlog.TreeHash(size, stored)))
	if opened.Text != wanted {
		log.Fatalf("the checkpoint says %q, and the records give %q", opened.Text, wanted)
	}
	fmt.Println(size, "records match")
}
