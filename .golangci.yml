version: "2"
linters:
  default: standard
  enable: [depguard, errorlint, gocritic, misspell, modernize, nilerr, revive, testifylint, unconvert, unparam]
  settings:
    depguard:
      # Imports point one way: see the picture in docs/development.md.
      rules:
        pure:
          files: ["**/policy/**", "!$test"]
          deny: [{ pkg: os }, { pkg: net }, { pkg: math/rand }, { pkg: crypto/rand }]
        leaves:
          files: ["**/policy/{stored,tokens,threshold,excerpt,transcript}/*.go", "!$test"]
          deny: [{ pkg: pi-compact-ahead/ }]
        wire:
          files: ["**/policy/{protocol,coordination}/*.go", "!$test"]
          list-mode: strict
          allow: [$gostd, pi-compact-ahead/policy/coordination, pi-compact-ahead/policy/excerpt]
        branch:
          files: ["**/policy/{branch,outbox,display}/*.go", "!$test"]
          list-mode: strict
          allow:
            - $gostd
            - pi-compact-ahead/policy/branch
            - pi-compact-ahead/policy/protocol
            - pi-compact-ahead/policy/stored
            - pi-compact-ahead/policy/tokens
        owners:
          files: ["**/policy/{config,run,summary,compaction,record,recall,thinking,revision,idle,price}/*.go", "!$test"]
          deny:
            - { pkg: pi-compact-ahead/policy/plan }
            - { pkg: pi-compact-ahead/policy/savings }
            - { pkg: pi-compact-ahead/policy/view }
            - { pkg: pi-compact-ahead/policy/command }
        plan:
          files: ["**/policy/plan/*.go", "!$test"]
          deny:
            - { pkg: pi-compact-ahead/policy/view }
            - { pkg: pi-compact-ahead/policy/display }
            - { pkg: pi-compact-ahead/policy/command }
            - { pkg: pi-compact-ahead/policy/outbox }
            - { pkg: pi-compact-ahead/policy/savings }
        savings:
          files: ["**/policy/savings/*.go", "!$test"]
          deny: [{ pkg: pi-compact-ahead/policy/view }, { pkg: pi-compact-ahead/policy/command }]
  exclusions:
    presets: [std-error-handling]
    rules:
      # It does not know that //go:wasmexport is a use.
      - { path: ^wasm/main\.go$, linters: [unused] }
formatters:
  enable: [gofmt]
