version: "2"
linters:
  default: standard
  enable: [depguard, errorlint, gocritic, misspell, modernize, nilerr, revive, testifylint, unconvert, unparam]
  settings:
    depguard:
      # Each folder imports only from those below it: see the picture in policy/doc.go.
      rules:
        pure:
          files: ["**/policy/**", "!$test"]
          deny: [{ pkg: os }, { pkg: net }, { pkg: math/rand }, { pkg: crypto/rand }]
        plan:
          files: ["**/policy/plan/**", "!$test"]
          deny:
            - { pkg: pi-compact-ahead/policy/ui }
        work:
          files: ["**/policy/work/**", "!$test"]
          deny:
            - { pkg: pi-compact-ahead/policy/ui }
            - { pkg: pi-compact-ahead/policy/plan }
        memory:
          files: ["**/policy/memory/**", "!$test"]
          deny:
            - { pkg: pi-compact-ahead/policy/ui }
            - { pkg: pi-compact-ahead/policy/plan }
            - { pkg: pi-compact-ahead/policy/work }
        config:
          files: ["**/policy/config/**", "!$test"]
          deny:
            - { pkg: pi-compact-ahead/policy/ui }
            - { pkg: pi-compact-ahead/policy/plan }
            - { pkg: pi-compact-ahead/policy/work }
            - { pkg: pi-compact-ahead/policy/memory }
        state:
          files: ["**/policy/state/**", "!$test"]
          deny:
            - { pkg: pi-compact-ahead/policy/ui }
            - { pkg: pi-compact-ahead/policy/plan }
            - { pkg: pi-compact-ahead/policy/work }
            - { pkg: pi-compact-ahead/policy/memory }
            - { pkg: pi-compact-ahead/policy/config }
        protocol:
          files: ["**/policy/protocol/**", "!$test"]
          deny:
            - { pkg: pi-compact-ahead/policy/ui }
            - { pkg: pi-compact-ahead/policy/plan }
            - { pkg: pi-compact-ahead/policy/work }
            - { pkg: pi-compact-ahead/policy/memory }
            - { pkg: pi-compact-ahead/policy/config }
            - { pkg: pi-compact-ahead/policy/state }
        base:
          files: ["**/policy/base/**", "!$test"]
          deny:
            - { pkg: pi-compact-ahead/policy/ui }
            - { pkg: pi-compact-ahead/policy/plan }
            - { pkg: pi-compact-ahead/policy/work }
            - { pkg: pi-compact-ahead/policy/memory }
            - { pkg: pi-compact-ahead/policy/config }
            - { pkg: pi-compact-ahead/policy/state }
            - { pkg: pi-compact-ahead/policy/protocol }
  exclusions:
    presets: [std-error-handling]
    rules:
      # It does not know that //go:wasmexport is a use.
      - { path: ^wasm/main\.go$, linters: [unused] }
formatters:
  enable: [gofmt]
