//go:build !linux

package kerberos

import "errors"

func readKeyring(string) ([]byte, error) { return nil, errors.New("only Linux has keyrings") }
