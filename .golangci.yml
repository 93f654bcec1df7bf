version: "2"
linters:
  default: standard
  enable: [bodyclose, errorlint, lll, misspell, unconvert]
  exclusions:
    generated: lax
    presets: [std-error-handling]
    rules:
      - linters: [errorlint] # Only a bare io.EOF is the end of the data.
        source: '[=!]= io\.EOF'
      - linters: [unused] # A hook is embedded for the methods that it promotes.
        path: ^(fsys/namespace|internal/base/hook/hook_test)\.go
        text: (inUse|name) is unused
      - linters: [lll] # These are shell scripts.
        path: ^bench/(workloads|tpch|stores)\.go
      - linters: [lll]
        source: '// Output: '
formatters:
  enable: [gofmt]
