// Package pemtext repairs and reads PEM text as people paste it. encoding/pem silently skips a block that does not start
// its line.
package pemtext

import (
	"encoding/pem"
	"strings"
)

// SplitJoined starts a new line where two files were joined without one. It also removes byte order marks.
func SplitJoined(text string) string {
	return strings.ReplaceAll(withoutByteOrderMarks(text), "----------BEGIN", "-----\n-----BEGIN")
}

// Unindent removes the white space around each line. It also removes byte order marks.
func Unindent(text string) string {
	lines := strings.Split(withoutByteOrderMarks(text), "\n")
	for i, line := range lines {
		lines[i] = strings.TrimSpace(line)
	}
	return strings.Join(lines, "\n")
}

func withoutByteOrderMarks(text string) string { return strings.ReplaceAll(text, "\ufeff", "") }

// Blocks returns every block that encoding/pem can read.
func Blocks(text string) []*pem.Block {
	var blocks []*pem.Block
	block, rest := pem.Decode([]byte(text))
	for block != nil {
		blocks = append(blocks, block)
		block, rest = pem.Decode(rest)
	}
	return blocks
}
