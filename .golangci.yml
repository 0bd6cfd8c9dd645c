version: "2"
linters:
  default: standard
  enable: [errorlint, gocritic, misspell, modernize, nilerr, revive, testifylint, unconvert, unparam]
  exclusions:
    presets: [std-error-handling]
    rules:
      # It does not know that //go:wasmexport is a use.
      - { path: ^wasm/main\.go$, linters: [unused] }
formatters:
  enable: [gofmt]
