package scan

import "unsafe"

// canLoad reports whether n bytes can be read from the start of s, which is not
// empty. Reading past its end is safe within its last page.
func canLoad(s string, n int) bool {
	const page = 4096
	return len(s) >= n || uintptr(unsafe.Pointer(unsafe.StringData(s)))%page <= page-uintptr(n)
}
