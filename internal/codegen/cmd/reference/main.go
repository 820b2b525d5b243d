// Command reference writes the reference pages in docs/. `go generate` runs it from the module's root.
package main

import (
	"context"
	"fmt"
	"os"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/codegen/reference"
)

func main() {
	if err := reference.Generate(context.Background(), "."); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}
