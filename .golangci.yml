version: "2"
linters:
  default: standard
  enable: [bodyclose, errorlint, misspell, unconvert]
  exclusions:
    generated: lax
    presets: [std-error-handling]
    rules:
      - linters: [errorlint] # Only a bare io.EOF is the end of the data.
        source: '[=!]= io\.EOF'
formatters:
  enable: [gofmt]
