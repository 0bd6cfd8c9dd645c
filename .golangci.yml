version: "2"
linters:
  default: standard
  enable: [depguard, errorlint, gocritic, misspell, modernize, nilerr, revive, testifylint, unconvert, unparam]
  settings:
    depguard:
      # Each folder imports only from itself and from those below it, so never from the root: see the picture in policy/doc.go.
      rules:
        pure:
          files: ["**/policy/**", "!$test"]
          deny: [{ pkg: os }, { pkg: net }, { pkg: math/rand }, { pkg: crypto/rand }]
        ui:
          files: ["**/policy/ui/**", "!$test"]
          list-mode: lax
          deny: [{ pkg: pi-compact-ahead }]
          allow:
            - pi-compact-ahead/policy/ui
            - pi-compact-ahead/policy/plan
            - pi-compact-ahead/policy/work
            - pi-compact-ahead/policy/memory
            - pi-compact-ahead/policy/config
            - pi-compact-ahead/policy/state
            - pi-compact-ahead/policy/protocol
            - pi-compact-ahead/policy/base
        plan:
          files: ["**/policy/plan/**", "!$test"]
          list-mode: lax
          deny: [{ pkg: pi-compact-ahead }]
          allow:
            - pi-compact-ahead/policy/plan
            - pi-compact-ahead/policy/work
            - pi-compact-ahead/policy/memory
            - pi-compact-ahead/policy/config
            - pi-compact-ahead/policy/state
            - pi-compact-ahead/policy/protocol
            - pi-compact-ahead/policy/base
        work:
          files: ["**/policy/work/**", "!$test"]
          list-mode: lax
          deny: [{ pkg: pi-compact-ahead }]
          allow:
            - pi-compact-ahead/policy/work
            - pi-compact-ahead/policy/memory
            - pi-compact-ahead/policy/config
            - pi-compact-ahead/policy/state
            - pi-compact-ahead/policy/protocol
            - pi-compact-ahead/policy/base
        memory:
          files: ["**/policy/memory/**", "!$test"]
          list-mode: lax
          deny: [{ pkg: pi-compact-ahead }]
          allow:
            - pi-compact-ahead/policy/memory
            - pi-compact-ahead/policy/config
            - pi-compact-ahead/policy/state
            - pi-compact-ahead/policy/protocol
            - pi-compact-ahead/policy/base
        config:
          files: ["**/policy/config/**", "!$test"]
          list-mode: lax
          deny: [{ pkg: pi-compact-ahead }]
          allow:
            - pi-compact-ahead/policy/config
            - pi-compact-ahead/policy/state
            - pi-compact-ahead/policy/protocol
            - pi-compact-ahead/policy/base
        state:
          files: ["**/policy/state/**", "!$test"]
          list-mode: lax
          deny: [{ pkg: pi-compact-ahead }]
          allow:
            - pi-compact-ahead/policy/state
            - pi-compact-ahead/policy/protocol
            - pi-compact-ahead/policy/base
        protocol:
          files: ["**/policy/protocol/**", "!$test"]
          list-mode: lax
          deny: [{ pkg: pi-compact-ahead }]
          allow:
            - pi-compact-ahead/policy/protocol
            - pi-compact-ahead/policy/base
        base:
          files: ["**/policy/base/**", "!$test"]
          list-mode: lax
          deny: [{ pkg: pi-compact-ahead }]
          allow:
            - pi-compact-ahead/policy/base
  exclusions:
    presets: [std-error-handling]
    rules:
      # It does not know that //go:wasmexport is a use.
      - { path: ^wasm/main\.go$, linters: [unused] }
formatters:
  enable: [gofmt]
