// Command surface writes the snapshot of what Terraform users see. `go generate` runs it from the module's root.
package main

import (
	"context"
	"fmt"
	"os"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/codegen/surface"
)

func main() {
	text, err := surface.Take(context.Background()).Encode()
	if err == nil {
		err = os.WriteFile(surface.File, text, 0o644)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}
