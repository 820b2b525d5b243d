package main

import (
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/devtools/playground"
)

// exports returns a POSIX shell script that points the provider at the server.
func exports(server *playground.Playground) string {
	var lines []string
	env := server.Env()
	for _, name := range slices.Sorted(maps.Keys(env)) {
		lines = append(lines, export(name, env[name]))
	}
	lines = append(lines,
		"# In place of the token, an API key:",
		"# "+export("SERVICERADAR_API_KEY", server.APIKey),
		"# Or an OAuth client:",
		"# "+export("SERVICERADAR_CLIENT_ID", server.ClientID),
		"# "+export("SERVICERADAR_CLIENT_SECRET", server.ClientSecret),
	)
	return strings.Join(lines, "\n") + "\n"
}

func export(name, value string) string {
	return "export " + name + "='" + strings.ReplaceAll(value, "'", `'\''`) + "'"
}

// writeAtomically lets a script wait for the file and never read half of it. Only its owner can read it.
func writeAtomically(path, text string) error {
	file, err := os.CreateTemp(filepath.Dir(path), "."+filepath.Base(path)+".*")
	if err != nil {
		return err
	}
	_, err = file.WriteString(text)
	if err = errors.Join(err, file.Close()); err == nil {
		err = os.Rename(file.Name(), path)
	}
	if err != nil {
		return errors.Join(err, os.Remove(file.Name()))
	}
	return nil
}
