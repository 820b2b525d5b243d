package main

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/clitest"
)

// measureExport returns the median export. It fails if one leaves out a member of the fleet.
func (b bench) measureExport(fleet clitest.Fleet) (measurement, error) {
	b.addLatency()
	results := make([]measurement, b.runs)
	for i := range results {
		out := filepath.Join(b.folder, fmt.Sprint("export-", i))
		var err error
		if results[i], err = b.run(b.measuredProvider(), nil, "export", "-best-effort", "-out", out); err != nil {
			return measurement{}, err
		}
		if err := importsAll(out, fleet); err != nil {
			return measurement{}, err
		}
	}
	return median(results), nil
}

func importsAll(folder string, fleet clitest.Fleet) error {
	files := map[*family.Family][]byte{}
	for _, member := range fleet {
		if files[member.Family] == nil {
			text, err := os.ReadFile(filepath.Join(folder, member.Family.GroupName()+".tf"))
			if err != nil {
				return err
			}
			files[member.Family] = text
		}
		if !bytes.Contains(files[member.Family], fmt.Appendf(nil, "  id = %q\n", member.ID)) {
			return fmt.Errorf("the export does not import %s %s", member.Family.TypeName(), member.Label)
		}
	}
	return nil
}
