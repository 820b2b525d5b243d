package contractdiff

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/codegen/generator"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/codegen/surface"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/devtools/git"
)

const (
	contractFile = "openapi/serviceradar.yaml"
	intendedFile = "openapi/intended-breaks.yaml"
	configFile   = "generator_config.yml"
)

// Compare compares the working tree at root, from which this program was built, with a git ref.
func Compare(ctx context.Context, root, ref string) (Report, error) {
	report, tree := Report{Base: ref}, os.DirFS(root)
	commit, err := git.Repository(root).Commit(ctx, ref)
	if err != nil {
		return report, fmt.Errorf("%q is not a commit of this repository; in a shallow clone, fetch it first (%w)", ref, err)
	}
	base := revision{git.Repository(root), commit}
	intended, err := fs.ReadFile(tree, intendedFile)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return report, err
	}
	reasons, err := readReasons(intended)
	if err != nil {
		return report, err
	}
	headContract, err := fs.ReadFile(tree, contractFile)
	if err != nil {
		return report, err
	}
	headSurface := surface.Take(ctx)
	if err := requireFresh(ctx, tree, headContract, headSurface); err != nil {
		return report, err
	}

	baseSurface, err := base.surface(ctx)
	if err != nil {
		return report, err
	}
	baseContract, err := base.read(ctx, contractFile)
	if err != nil {
		return report, err
	}
	report.Surface = CompareSurfaces(baseSurface, headSurface)
	report.Contract, err = CompareContracts(ctx, baseContract, headContract)
	excuse(report.Surface, reasons)
	excuse(report.Contract, reasons)
	return report, err
}

// requireFresh refuses a tree that was edited and not regenerated. Stale code would hide a break from this
// comparison, and a stale snapshot, once committed, would mislead the next.
func requireFresh(ctx context.Context, tree fs.FS, contract []byte, compiled surface.Surface) error {
	config, err := fs.ReadFile(tree, configFile)
	if err != nil {
		return err
	}
	files, err := generator.Generate(ctx, contract, config)
	if err != nil {
		return err
	}
	if files[path.Base(surface.File)], err = compiled.Encode(); err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if written, err := fs.ReadFile(tree, "gen/"+name); err != nil || !bytes.Equal(written, files[name]) {
			return fmt.Errorf("gen/%s is out of date: run `make generate` first", name)
		}
	}
	return nil
}

type revision struct {
	repository git.Repository
	commit     string
}

// read returns nil for a file that the commit does not have.
func (r revision) read(ctx context.Context, file string) ([]byte, error) {
	listed, err := r.repository.Output(ctx, "ls-tree", r.commit, "--", file)
	if err != nil || len(listed) == 0 {
		return nil, err
	}
	return r.repository.Output(ctx, "cat-file", "blob", r.commit+":./"+file)
}

func (r revision) surface(ctx context.Context) (surface.Surface, error) {
	text, err := r.read(ctx, surface.File)
	if err != nil || text == nil {
		return nil, err
	}
	decoded, err := surface.Decode(text)
	if err != nil {
		return nil, fmt.Errorf("%s in the base: %w", surface.File, err)
	}
	return decoded, nil
}
