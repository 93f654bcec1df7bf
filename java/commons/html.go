package commons

import (
	"encoding/xml"
	"regexp"
	"strings"

	"github.com/gomr-project/gomr/java"
)

var entity = regexp.MustCompile(`&[^&;]*;`)

// UnescapeHTML is StringEscapeUtils.unescapeHtml of Commons Lang 2, which knows the entities of HTML 4 and no character
// beyond U+FFFF.
func UnescapeHTML(s string) string {
	return java.Rejoin(entity.ReplaceAllStringFunc(s, func(text string) string {
		name := text[1 : len(text)-1]
		if known, ok := xml.HTMLEntity[name]; ok {
			return known
		}
		digits, isNumber := strings.CutPrefix(name, "#")
		radix := 10
		if strings.IndexAny(digits, "xX") == 0 {
			digits, radix = digits[1:], 16
		}
		if n, err := java.ParseRadix[int32](digits, radix); isNumber && err == nil && n <= 0xFFFF && n != -1 {
			return java.FromChars(uint16(n))
		}
		return text
	}))
}
