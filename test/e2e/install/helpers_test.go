// Package install_test installs the package as its users do: outside the
// checkout, with no Go on the PATH, and with no registry to reach.
package install_test

import (
	"bytes"
	"errors"
	"io/fs"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"pi-compact-ahead/test/pi"
)

func run(t *testing.T, dir string, command ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), command[0], command[1:]...)
	var stderr bytes.Buffer
	cmd.Dir, cmd.Stderr = dir, &stderr
	out, err := cmd.Output()
	require.NoError(t, err, "%v\n%s%s", command, out, &stderr)
	return strings.TrimSpace(string(out))
}

func write(t *testing.T, path string, data []byte) {
	t.Helper()
	require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o755))
	require.NoError(t, os.WriteFile(path, data, 0o644))
}

// freshClone copies what a clone of the working tree would hold.
func freshClone(t *testing.T) string {
	root, clone := pi.Root(t), filepath.Join(t.TempDir(), "owner", "pi-compact-ahead")
	for name := range strings.SplitSeq(run(t, root, "git", "ls-files", "--cached", "--others", "--exclude-standard"), "\n") {
		data, err := os.ReadFile(filepath.Join(root, name))
		if errors.Is(err, fs.ErrNotExist) {
			continue // deleted, but not yet staged
		}
		require.NoError(t, err)
		write(t, filepath.Join(clone, name), data)
	}
	return clone
}

// pack runs npm pack in a clone that borrows the checkout's compiler.
func pack(t *testing.T) string {
	clone, into := freshClone(t), t.TempDir()
	require.NoError(t, os.Symlink(filepath.Join(pi.Root(t), "node_modules"), filepath.Join(clone, "node_modules")))
	return filepath.Join(into, run(t, clone, "npm", "pack", "--silent", "--pack-destination", into))
}

// serveGit commits a clone, and serves it on loopback.
func serveGit(t *testing.T) string {
	clone := freshClone(t)
	run(t, clone, "git", "init", "--quiet")
	run(t, clone, "git", "add", ".")
	run(t, clone, "git", "-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgSign=false", "commit", "--quiet", "-m", "Release")
	run(t, clone, "git", "clone", "--quiet", "--bare", ".", clone+".git")

	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	require.NoError(t, err)
	t.Cleanup(func() { listener.Close() })
	go func() {
		for {
			conn, err := listener.AcceptTCP()
			if err != nil {
				return
			}
			// A failure here shows as Pi's failure to clone.
			if socket, err := conn.File(); err == nil {
				daemon := exec.CommandContext(t.Context(), "git", "daemon", "--inetd", "--export-all", "--base-path="+filepath.Dir(filepath.Dir(clone)))
				daemon.Stdin, daemon.Stdout = socket, socket
				_ = daemon.Run()
				socket.Close()
			}
			conn.Close()
		}
	}()
	return "git://" + listener.Addr().String() + "/owner/pi-compact-ahead.git"
}

// usersEnv is a machine with Node, npm and git, no Go, and an npm that may fetch nothing.
func usersEnv(t *testing.T) []string {
	bin := t.TempDir()
	require.NoError(t, os.Symlink(node(t), filepath.Join(bin, "node")))
	for _, name := range []string{"npm", "git", "sh"} {
		path, err := exec.LookPath(name)
		require.NoError(t, err)
		require.NoError(t, os.Symlink(path, filepath.Join(bin, name)))
	}
	return []string{"PATH=" + bin, "npm_config_offline=true", "npm_config_audit=false", "npm_config_fund=false"}
}

func node(t *testing.T) string {
	return filepath.Join(pi.Root(t), "node_modules", "node", "bin", "node")
}
