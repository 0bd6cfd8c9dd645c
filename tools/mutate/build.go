package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"pi-compact-ahead/tools/mutate/toggle"
)

// A build is the source with every mutant in it. The checkout is never written to.
type build struct {
	scratch  string
	mutants  []mutant
	packages []string          // those with mutants
	replaced map[string]string // the overlay, from a file to its rewritten copy
}

// listed is a package as go list describes it.
type listed struct {
	ImportPath, Dir, Export string
	GoFiles, Deps           []string
}

// newBuild rewrites the Go files that the paths name, or that are in or below them.
func newBuild(scratch string, paths []string) (*build, error) {
	var patterns, wanted []string
	for _, path := range paths {
		absolute, err := filepath.Abs(strings.TrimSuffix(path, "..."))
		if err == nil {
			_, err = os.Stat(absolute)
		}
		if err != nil {
			return nil, err
		}
		wanted = append(wanted, absolute)
		if filepath.Ext(absolute) == ".go" {
			patterns = append(patterns, filepath.Dir(absolute))
		} else {
			patterns = append(patterns, absolute, absolute+"/...")
		}
	}
	packages, err := list(append([]string{"-e", "-deps", "-export", "-json=ImportPath,Dir,Export,GoFiles"}, patterns...))
	if err != nil {
		return nil, err
	}
	files := token.NewFileSet()
	imports := importer.ForCompiler(files, "gc", func(path string) (io.ReadCloser, error) {
		return os.Open(packages[slices.IndexFunc(packages, func(p listed) bool { return p.ImportPath == path })].Export)
	})
	isWanted := func(file string) bool {
		return slices.ContainsFunc(wanted, func(path string) bool { return strings.HasPrefix(file+"/", path+"/") })
	}
	b := &build{scratch: scratch, replaced: map[string]string{}}
	for _, p := range packages {
		if slices.ContainsFunc(p.GoFiles, func(name string) bool { return isWanted(filepath.Join(p.Dir, name)) }) {
			if err := b.addPackage(p, files, imports, isWanted); err != nil {
				return nil, err
			}
		}
	}
	if len(b.mutants) == 0 || len(b.mutants) >= toggle.Capacity {
		return nil, fmt.Errorf("%s: %d mutants, and a run takes from 1 to %d", strings.Join(paths, " "), len(b.mutants), toggle.Capacity-1)
	}
	overlay, err := json.Marshal(map[string]any{"Replace": b.replaced})
	return b, errors.Join(err, os.WriteFile(b.overlay(), overlay, 0o600))
}

func (b *build) overlay() string { return filepath.Join(b.scratch, "overlay.json") }

func (b *build) addPackage(p listed, files *token.FileSet, imports types.Importer, isWanted func(string) bool) error {
	var parsed []*ast.File
	for _, name := range p.GoFiles {
		file, err := parser.ParseFile(files, filepath.Join(p.Dir, name), nil, parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		parsed = append(parsed, file)
	}
	info := &types.Info{Types: map[ast.Expr]types.TypeAndValue{}}
	if _, err := (&types.Config{Importer: imports}).Check(p.ImportPath, files, parsed, info); err != nil {
		return err
	}
	b.packages = append(b.packages, p.ImportPath)
	for _, file := range parsed {
		if positions := files.File(file.Pos()); isWanted(positions.Name()) {
			if err := b.addFile(file, positions, info); err != nil {
				return err
			}
		}
	}
	return nil
}

func (b *build) addFile(file *ast.File, positions *token.File, info *types.Info) error {
	source, err := os.ReadFile(positions.Name())
	if err != nil {
		return err
	}
	here, err := os.Getwd()
	if err != nil {
		return err
	}
	name := strings.TrimPrefix(positions.Name(), here+"/")
	r := rewriter{name: name, source: string(source), file: positions, types: info, firstID: len(b.mutants) + 1}
	text := r.rewrite(file)
	if len(r.mutants) == 0 {
		return nil
	}
	b.mutants = append(b.mutants, r.mutants...)
	b.replaced[positions.Name()] = filepath.Join(b.scratch, fmt.Sprintf("%d.go", r.firstID))
	return os.WriteFile(b.replaced[positions.Name()], []byte(text), 0o600)
}

// suites compiles and checks the tests of those packages that import a mutant.
func (b *build) suites(patterns []string, jobs int) ([]*suite, error) {
	packages, err := list(append([]string{"-test", "-json=ImportPath,Dir,Deps"}, patterns...))
	if err != nil {
		return nil, err
	}
	var suites []*suite
	for _, p := range packages {
		name, isTest := strings.CutSuffix(p.ImportPath, ".test")
		if !isTest || !slices.ContainsFunc(p.Deps, func(dep string) bool { return slices.Contains(b.packages, strings.Fields(dep)[0]) }) {
			continue
		}
		suites = append(suites, &suite{name: name, dir: p.Dir, binary: filepath.Join(b.scratch, fmt.Sprintf("%d.test", len(suites)))})
	}
	// Otherwise each suite would compile the mutants for itself.
	if _, err := goCommand(append([]string{"build", "-overlay", b.overlay()}, b.packages...)...); err != nil {
		return nil, err
	}
	return suites, each(suites, jobs, func(_ int, s *suite) error {
		if _, err := goCommand("test", "-c", "-vet=off", "-ldflags=-s -w", "-overlay", b.overlay(), "-o", s.binary, s.name); err != nil {
			return err
		}
		return s.check()
	})
}

func list(arguments []string) ([]listed, error) {
	output, err := goCommand(append([]string{"list"}, arguments...)...)
	var packages []listed
	for decoder := json.NewDecoder(bytes.NewReader(output)); err == nil && decoder.More(); {
		var p listed
		err = decoder.Decode(&p)
		packages = append(packages, p)
	}
	return packages, err
}

func goCommand(arguments ...string) ([]byte, error) {
	var problems strings.Builder
	command := exec.Command("go", arguments...)
	command.Stderr = &problems
	output, err := command.Output()
	if err != nil {
		return nil, fmt.Errorf("go %s: %w\n%s", arguments[0], err, &problems)
	}
	return output, nil
}
