package pemtext_test

import (
	"encoding/pem"
	"strings"
	"testing"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/pemtext"
)

func TestPastedTextReadsAsTheFilesDo(t *testing.T) {
	block := string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: []byte("invented")}))
	for name, pasted := range map[string]string{
		"clean":                  block + block,
		"joined without a break": strings.TrimSpace(block) + block,
		"indented":               "  " + strings.ReplaceAll(block+block, "\n", "\n  "),
		"CRLF":                   strings.ReplaceAll(block+block, "\n", "\r\n"),
		"byte order marks":       "\ufeff" + block + "\ufeff" + block,
	} {
		blocks := pemtext.Blocks(pemtext.Repair(pasted))
		if len(blocks) != 2 || string(blocks[0].Bytes) != "invented" || string(blocks[1].Bytes) != "invented" {
			t.Errorf("%s: got %v", name, blocks)
		}
	}
}
