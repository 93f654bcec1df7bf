package fsys

import (
	"fmt"
	"syscall"
)

func copyACL(from, to string) error {
	const largest = 64 << 10
	acl := make([]byte, largest)
	for _, name := range []string{"system.posix_acl_access", "system.posix_acl_default"} {
		n, err := syscall.Getxattr(from, name, acl)
		if err != nil { // it has none, so the new folder keeps none that it inherited
			_ = syscall.Removexattr(to, name)
			continue
		}
		if err := syscall.Setxattr(to, name, acl[:n], 0); err != nil {
			return fmt.Errorf("keep its ACL: %w", err)
		}
	}
	return nil
}
