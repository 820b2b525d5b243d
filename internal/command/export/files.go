package export

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
)

const (
	providerStem = "provider"
	// unfinishedFile is not valid HCL, so Terraform refuses a folder whose export was killed part-way.
	unfinishedFile = "export_is_unfinished.tf"
	unfinishedText = "The export into this folder did not finish. Delete its files and export again.\n"
)

// refuseExisting fails early if the folder has a file that export may write. The real guard is that each file is
// created exclusively.
func refuseExisting(folder string) error {
	names := []string{providerStem + ".tf", unfinishedFile}
	for _, f := range families.All {
		names = append(names, f.GroupName()+".tf")
	}
	for _, name := range names {
		path := filepath.Join(folder, name)
		_, err := os.Lstat(path)
		if err == nil {
			return fmt.Errorf("%s exists, and export overwrites no file: choose another folder, or add to this root with -state FILE", path)
		}
		if !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

type file struct {
	name    string
	content []byte
}

// writeAll writes every file, or leaves none. While it works, the folder holds the unfinishedFile.
func writeAll(folder string, files []file) error {
	if err := os.MkdirAll(folder, 0o755); err != nil {
		return err
	}
	marker := file{name: unfinishedFile, content: []byte(unfinishedText)}
	created, err := createEach(folder, append([]file{marker}, files...))
	if err != nil {
		return errors.Join(err, removeLastFirst(created))
	}
	return os.Remove(filepath.Join(folder, marker.name))
}

// createEach writes new files until one fails. It returns the paths that it created, even with an error.
func createEach(folder string, files []file) (created []string, _ error) {
	for _, f := range files {
		handle, err := os.OpenFile(filepath.Join(folder, f.name), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
		if err != nil {
			return created, err
		}
		created = append(created, handle.Name())
		_, writeErr := handle.Write(f.content)
		if err := errors.Join(writeErr, handle.Close()); err != nil {
			return created, err
		}
	}
	return created, nil
}

// removeLastFirst removes files until one fails. The unfinishedFile was created first, so it stays if any other does.
func removeLastFirst(paths []string) error {
	for _, path := range slices.Backward(paths) {
		if err := os.Remove(path); err != nil {
			return err
		}
	}
	return nil
}
