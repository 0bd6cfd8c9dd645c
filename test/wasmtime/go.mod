module pi-compact-ahead/test/wasmtime

go 1.26.8

require (
	github.com/stretchr/testify v1.12.1
	pi-compact-ahead v0.0.0
)

require github.com/tailscale/hujson v0.0.0-20260727124030-b80ff77dac4f // indirect

require (
	github.com/agnivade/levenshtein v1.2.2 // indirect
	github.com/bmatcuk/doublestar/v4 v4.10.7 // indirect
	github.com/bytecodealliance/wasmtime-go/v25 v25.0.0
	github.com/tetratelabs/wazero v1.12.0 // indirect
	go.yaml.in/yaml/v3 v3.0.6 // indirect
	golang.org/x/sys v0.51.0 // indirect
	golang.org/x/text v0.44.0 // indirect
)

replace pi-compact-ahead => ../..
