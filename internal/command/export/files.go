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

// refuseExisting fails before the server is read. Creating each file exclusively is what guarantees it.
func refuseExisting(folder string) error {
	names := []string{providerStem + ".tf", unfinishedFile}
	for _, f := range families.All {
		names = append(names, f.GroupName()+".tf")
	}
	for _, name := range names {
		if _, err := os.Lstat(filepath.Join(folder, name)); err == nil {
			return fmt.Errorf("%s exists, and export overwrites no file: choose another folder, or add to this root with -state FILE", filepath.Join(folder, name))
		} else if !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

type file struct {
	name    string
	content []byte
}

// writeAll writes every file, or leaves none.
func writeAll(folder string, files []file) (err error) {
	if err := os.MkdirAll(folder, 0o755); err != nil {
		return err
	}
	var created []string
	defer func() {
		if err == nil {
			created = created[:1]
		}
		// The marker was created first, so it goes last, and stays if anything else does.
		for _, path := range slices.Backward(created) {
			if stuck := os.Remove(path); stuck != nil {
				err = errors.Join(err, stuck)
				return
			}
		}
	}()
	for _, f := range append([]file{{unfinishedFile, []byte(unfinishedText)}}, files...) {
		handle, err := os.OpenFile(filepath.Join(folder, f.name), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
		if err != nil {
			return err
		}
		created = append(created, handle.Name())
		_, err = handle.Write(f.content)
		if err := errors.Join(err, handle.Close()); err != nil {
			return err
		}
	}
	return nil
}
