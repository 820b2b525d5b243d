// Package pemtext repairs and reads PEM text as people paste it. encoding/pem silently skips a block that does not start
// its line.
package pemtext

import (
	"encoding/pem"
	"strings"
)

// Repair removes byte order marks and indentation, and starts a new line where two files were joined without one.
func Repair(text string) string {
	lines := strings.Split(strings.ReplaceAll(text, "\ufeff", ""), "\n")
	for i, line := range lines {
		lines[i] = strings.TrimSpace(line)
	}
	return strings.ReplaceAll(strings.Join(lines, "\n"), "----------BEGIN", "-----\n-----BEGIN")
}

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
