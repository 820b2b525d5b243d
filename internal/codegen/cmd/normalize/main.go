// Command normalize writes the contract, as the generator reads it, to the file that its argument names. That is
// oapi-codegen's input. It is a command of its own because the generator does not compile until gen/api exists.
package main

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/serviceradar/terraform-provider-serviceradar/openapi"
)

func main() {
	if len(os.Args) != 2 {
		fmt.Fprintln(os.Stderr, "usage: normalize FILE")
		os.Exit(2)
	}
	if err := write(os.Args[1]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func write(path string) error {
	document, err := openapi.Read(openapi.Contract)
	if err != nil {
		return fmt.Errorf("reading the contract: %w", err)
	}
	text, err := document.MarshalJSON()
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return os.WriteFile(path, text, 0o644)
}
