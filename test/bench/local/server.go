package local

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"time"

	"github.com/tidwall/gjson"

	"pi-compact-ahead/test/provider"
	"pi-compact-ahead/test/scope"
)

// Build is the release of llama.cpp that is measured.
const Build = "9222"

// Install returns the path of llama-server under dir, where it installs it the first time.
func Install(ctx context.Context, dir string) (string, error) {
	prefix, err := filepath.Abs(filepath.Join(dir, "llama.cpp-"+Build))
	program := filepath.Join(prefix, "bin", "llama-server")
	if _, missing := os.Stat(program); err != nil || missing == nil {
		return program, err
	}
	fmt.Println("Installing llama.cpp from conda-forge into", prefix)
	install := exec.CommandContext(ctx, "micromamba", "create", "--yes", "--quiet", "--prefix", prefix,
		"--override-channels", "--channel", "conda-forge", "llama.cpp="+Build+"=cpu*")
	if output, err := install.CombinedOutput(); err != nil {
		return "", fmt.Errorf("installing llama.cpp with micromamba: %w\n%s", err, output)
	}
	return program, nil
}

// llama is a running llama-server.
type llama struct {
	url string
	// name is its header Server.
	name string
}

// start runs the server on loopback, on one thread, until t ends.
func start(t scope.T, program string, s Setup) llama {
	model := filepath.Join(scope.TempDir(t), "model.gguf")
	scope.Must(t, os.WriteFile(model, modelFile(), 0o600))
	free, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	scope.Must(t, err)
	scope.Must(t, free.Close())
	port := strconv.Itoa(free.Addr().(*net.TCPAddr).Port)

	args := []string{"--model", model, "--host", "127.0.0.1", "--port", port, "--offline", "--threads", "1", "--flash-attn", "on", "--ubatch-size", "128", "--ctx-size", strconv.Itoa(s.Window)}
	if !s.SharedSlots {
		args = append(args, "--parallel", "1")
	}
	var log bytes.Buffer
	server := exec.CommandContext(t.Context(), program, args...)
	server.Stdout, server.Stderr = &log, &log
	scope.Must(t, server.Start())
	exited := make(chan struct{})
	go func() {
		_ = server.Wait() // The log has the cause.
		close(exited)
	}()
	t.Cleanup(func() { <-exited })

	for l := (llama{url: "http://127.0.0.1:" + port}); ; {
		if _, l.name, err = l.post(t.Context(), "/tokenize", object{}); err == nil {
			return l
		}
		select {
		case <-exited:
			t.Fatalf("llama-server has exited:\n%s", &log)
		case <-time.After(100 * time.Millisecond):
		}
	}
}

type object = map[string]any

func (l llama) post(ctx context.Context, path string, body object) (answer gjson.Result, server string, err error) {
	encoded, err := json.Marshal(body)
	if err != nil {
		return answer, "", err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, l.url+path, bytes.NewReader(encoded))
	if err != nil {
		return answer, "", err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return answer, "", err
	}
	defer response.Body.Close()
	data, err := io.ReadAll(response.Body)
	if answer = gjson.ParseBytes(data); err == nil && response.StatusCode != http.StatusOK {
		err = errors.New(answer.Get("error.message").Str)
	}
	return answer, response.Header.Get("Server"), err
}

// complete has it read a request of Pi's, and write one token. The others of the scripted reply would only take time.
func (l llama) complete(ctx context.Context, r provider.Request, body string) (provider.Usage, error) {
	var request object
	if err := json.Unmarshal([]byte(body), &request); err != nil {
		return provider.Usage{}, err
	}
	delete(request, "max_completion_tokens")
	delete(request, "stream_options")
	request["stream"], request["max_tokens"] = false, 1
	request["samplers"], request["top_k"], request["logit_bias"] = []string{"top_k"}, 1, [][2]int{{filler, 100}}
	answer, _, err := l.post(ctx, "/v1/chat/completions", request)
	count := func(name string) int { return int(answer.Get("timings." + name).Int()) }
	return provider.Usage{CacheRead: count("cache_n"), Input: count("prompt_n"), Output: r.Output}, err
}

// sizeBefore counts a request's tokens up to one of its messages.
func (l llama) sizeBefore(t scope.T, r provider.Request, message int) int {
	var messages, tools []json.RawMessage
	for _, m := range r.Messages[:message] {
		messages = append(messages, json.RawMessage(m.JSON))
	}
	for _, tool := range r.Tools {
		tools = append(tools, json.RawMessage(tool.JSON))
	}
	spelled, _, err := l.post(t.Context(), "/apply-template", object{"messages": messages, "tools": tools})
	scope.Must(t, err)
	counted, _, err := l.post(t.Context(), "/tokenize", object{"content": spelled.Get("prompt").Str})
	scope.Must(t, err)
	return int(counted.Get("tokens.#").Int())
}
