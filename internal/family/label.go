package family

import (
	"cmp"
	"regexp"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

var separators = regexp.MustCompile(`[^a-z0-9]+`)

// Label turns an object's title into a Terraform identifier. Different objects can get the same one.
func (f *Family) Label(r Record) string {
	plain := strings.Map(func(c rune) rune {
		if unicode.Is(unicode.Mn, c) {
			return -1
		}
		return unicode.ToLower(c)
	}, norm.NFKD.String(f.Title(r)))
	label := strings.Trim(separators.ReplaceAllString(plain, "_"), "_")
	if label == "" || unicode.IsDigit(rune(label[0])) {
		kind := f.Name[strings.LastIndex(f.Name, "_")+1:]
		return strings.TrimSuffix(kind+"_"+label, "_")
	}
	return label
}

// ImportID is what an import block takes: the object's key, or the name of a singleton's family.
func (f *Family) ImportID(r Record) string {
	if f.Key == "" {
		return f.Name
	}
	return f.KeyOf(r)
}

// GroupName is what files, reports and -skip call all the objects of a family. A singleton has no plural.
func (f *Family) GroupName() string { return cmp.Or(f.Plural, f.Name) }
