version: "2"
linters:
  default: standard
  enable: [errorlint, gocritic, misspell, modernize, nilerr, revive, testifylint, unconvert, unparam]
  exclusions:
    presets: [std-error-handling]
formatters:
  enable: [gofmt]
